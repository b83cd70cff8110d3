import java.util.Random;
import net.kyori.adventure.key.Key;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.attribute.AttributeModifier;
import net.minestom.server.entity.attribute.AttributeOperation;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerTickEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.component.EnchantmentList;
import net.minestom.server.item.component.Tool;

/** What follows from breaking a block: its drops, the tool's wear, and the fall of a plant that stood on it. */
final class Digging {
    private static final Random RANDOM = new Random(0);
    private static final Key EFFICIENCY = Key.key("enchantment.efficiency/mainhand");

    private Digging() {}

    static void install(GlobalEventHandler events) {
        events.addListener(PlayerTickEvent.class, event -> applyEfficiency(event.getPlayer()));
        events.addListener(PlayerBlockBreakEvent.class, event -> {
            Player player = event.getPlayer();
            Block block = event.getBlock();
            ItemStack held = player.getItemInMainHand();
            Tool tool = held.get(DataComponents.TOOL);
            if (!Compat.requiresTool(block) || tool != null && harvests(tool, block))
                drop(event.getInstance(), event.getBlockPosition(), new Loot(block, held));
            if (tool != null && Compat.hardness(block) > 0) player.setItemInMainHand(worn(held, tool.damagePerBlock()));
            uproot(event.getInstance(), event.getBlockPosition().add(0, 1, 0));
        });
    }

    static int level(ItemStack stack, String enchantment) {
        var key = MinecraftServer.getEnchantmentRegistry().getKey(Key.key(enchantment));
        return stack.get(DataComponents.ENCHANTMENTS, EnchantmentList.EMPTY).level(key);
    }

    /** Minestom computes a dig's time from this attribute, but does not set it from the tool as the game does. */
    static void applyEfficiency(Player player) {
        int level = level(player.getItemInMainHand(), "efficiency");
        double bonus = level == 0 ? 0 : level * level + 1;
        var attribute = player.getAttribute(Attribute.MINING_EFFICIENCY);
        if (attribute.getValue() == bonus) return;
        if (level == 0) attribute.removeModifier(EFFICIENCY);
        else attribute.addModifier(new AttributeModifier(EFFICIENCY, bonus, AttributeOperation.ADD_VALUE));
    }

    private static boolean harvests(Tool tool, Block block) {
        var key = Block.staticRegistry().getKey(block.key());
        return tool.rules().stream()
                .filter(rule -> rule.correctForDrops() != null && rule.blocks().contains(key))
                .findFirst()
                .map(Tool.Rule::correctForDrops)
                .orElse(false);
    }

    private static ItemStack worn(ItemStack tool, int uses) {
        if (tool.has(DataComponents.UNBREAKABLE) || RANDOM.nextInt(level(tool, "unbreaking") + 1) > 0) return tool;
        int damage = tool.get(DataComponents.DAMAGE, 0) + uses;
        return damage >= tool.get(DataComponents.MAX_DAMAGE) ? ItemStack.AIR : tool.with(DataComponents.DAMAGE, damage);
    }

    private static void uproot(Instance world, Point cell) {
        Block block = world.getBlock(cell);
        boolean isPlant = !Compat.isAir(block) && !Compat.isSolid(block) && Compat.hardness(block) == 0;
        if (!isPlant) return;
        world.setBlock(cell, Block.AIR);
        drop(world, cell, new Loot(block, ItemStack.AIR));
        uproot(world, cell.add(0, 1, 0));
    }

    private static void drop(Instance world, Point cell, Loot loot) {
        for (ItemStack stack : loot.roll()) Drops.fromBlock(world, cell, stack);
    }
}
