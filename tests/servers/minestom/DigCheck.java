import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.Player;
import net.minestom.server.network.packet.client.ClientPacket;
import net.minestom.server.network.packet.client.play.ClientPlayerActionPacket;
import net.minestom.server.network.packet.client.play.ClientTickEndPacket;
import net.minestom.server.utils.block.BlockBreakCalculation;

/** A dig takes the ticks that Minestom computes for it, and the next waits out the game's pause. */
final class DigCheck extends Judge.Check {
    private static final int PAUSE_TICKS = 5;

    private Point digging;
    private double progress;
    private int ticksSinceEnd = PAUSE_TICKS;

    DigCheck(Player player) {
        super(player);
    }

    @Override
    void see(ClientPacket packet) {
        // Minestom overlooks a landing that comes with no change of position, and would make the dig five times as
        // long.
        if (Move.of(packet) instanceof Move move) player.refreshOnGround(move.onGround());
        if (packet instanceof ClientTickEndPacket) {
            ticksSinceEnd++;
            if (digging != null) progress += stroke(digging);
        }
        if (!(packet instanceof ClientPlayerActionPacket act)) return;
        switch (act.status()) {
            case STARTED_DIGGING -> {
                forbid(
                        ticksSinceEnd < PAUSE_TICKS,
                        "a dig too soon after the last",
                        ticksSinceEnd + " ticks, " + packet);
                digging = act.blockPosition();
                progress = stroke(digging);
            }
            case CANCELLED_DIGGING -> digging = null;
            case FINISHED_DIGGING -> {
                if (digging == null || !digging.sameBlock(act.blockPosition()))
                    forbid(true, "the end of a dig that never began", packet);
                else
                    forbid(
                            progress < 1 - 1e-6,
                            "the end of a dig that was not done",
                            Math.round(100 * progress) + "%, " + packet);
                digging = null;
                ticksSinceEnd = 0;
            }
            default -> {}
        }
    }

    /** The share of the block that one tick breaks. */
    private double stroke(Point cell) {
        Digging.applyEfficiency(player);
        int ticks = BlockBreakCalculation.breakTicks(player.getInstance().getBlock(cell), player);
        return ticks == BlockBreakCalculation.UNBREAKABLE ? 0 : 1.0 / Math.max(ticks, 1);
    }
}
