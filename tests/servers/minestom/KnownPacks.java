import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Player;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.network.packet.client.configuration.ClientSelectKnownPacksPacket;

/** Minestom asks for a client's packs before it listens for them, and drops an answer that comes in between. */
final class KnownPacks {
    private KnownPacks() {}

    static void install(GlobalEventHandler events) {
        Map<Player, ClientSelectKnownPacksPacket> answers = new ConcurrentHashMap<>();
        MinecraftServer.getPacketListenerManager()
                .setConfigurationListener(ClientSelectKnownPacksPacket.class, (answer, player) -> {
                    answers.put(player, answer);
                    player.getPlayerConnection().receiveKnownPacksResponse(answer.entries());
                });
        // By this event it listens.
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            var answer = answers.remove(event.getPlayer());
            if (answer != null && event.isFirstConfig()) {
                event.getPlayer().getPlayerConnection().receiveKnownPacksResponse(answer.entries());
            }
        });
    }
}
