import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerDisconnectEvent;
import net.minestom.server.event.player.PlayerSpawnEvent;

/** A small survival server on Minestom. Like the game's, it runs in a folder that has a server.properties. */
final class Main {
    private Main() {}

    static void main() throws IOException {
        var properties = new Properties();
        try (var file = Files.newBufferedReader(Path.of("server.properties"))) {
            properties.load(file);
        }
        System.setProperty("minestom.chunk-view-distance", properties.getProperty("view-distance"));
        var server = MinecraftServer.init();
        var world = Terrain.open(
                Path.of(properties.getProperty("level-name")), properties.getProperty("generator-settings"));
        var commands = new Commands(world);

        var events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(world);
            event.getPlayer().setRespawnPoint(commands.spawn());
        });
        events.addListener(
                PlayerSpawnEvent.class, event -> Log.info(event.getPlayer().getUsername() + " joined the game"));
        events.addListener(
                PlayerDisconnectEvent.class, event -> Log.info(event.getPlayer().getUsername() + " left the game"));
        KnownPacks.install(events);
        Judge.install(events);
        Chat.install(events);
        Chests.install(events);
        Crafting.install(events);
        Digging.install(events);
        Drops.install(events);
        Placing.install(events);

        server.start(properties.getProperty("server-ip"), Integer.parseInt(properties.getProperty("server-port")));
        Log.info("Done (0s)! For help, type \"help\"");
        for (String line; (line = IO.readln()) != null; ) {
            String command = line;
            MinecraftServer.getSchedulerManager().scheduleNextTick(() -> commands.run(command));
        }
        // It never outlives the test that started it.
        System.exit(0);
    }
}
