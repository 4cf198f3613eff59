import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Pattern;

/** Plays a whole game with Java's client as it comes, which offers an upgrade to HTTP/2 with every request. */
public class Client {
    static final HttpClient HTTP = HttpClient.newHttpClient();

    static String call(String url, String body, String token) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url))
            .headers("Content-Type", "application/json", "Authorization", "Bearer " + token);
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        var reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() >= 300) throw new IllegalStateException(reply.body());
        return reply.body();
    }

    static String field(String json, String name) {
        var match = Pattern.compile('"' + name + "\":\\[?\"?([\\w{-]+)").matcher(json);
        if (!match.find()) throw new IllegalStateException(json);
        return match.group(1);
    }

    public static void main(String[] args) throws Exception {
        var api = args[0] + "/api";
        var bot = field(call(api + "/bots", "{'text': '100 * victory_points + 120 * cards_per_roll'}", ""), "hash");
        var seats = "[{'kind': 'open'}, {'kind': 'bot', 'hash': '" + bot + "'}, {'kind': 'policy', 'name': 'house'}]";
        var opened = call(api + "/games", "{'seats': " + seats + ", 'target': 3, 'max_offers': 0}", "");
        String game = api + "/games/" + field(opened, "id"), token = field(opened, "tokens"), pending;
        while (field(pending = call(game + "/pending?wait=30", null, token), "status").equals("live")) {
            if (field(pending, "decision").equals("null")) continue;
            call(game + "/intent", "{'ply': " + field(pending, "ply") + ", 'index': 0}", token);
        }
        var summary = call(game, null, "");
        System.out.println(field(summary, "status") + ", winner: " + field(summary, "winner"));
    }
}
