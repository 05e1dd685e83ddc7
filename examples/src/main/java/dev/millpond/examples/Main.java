package dev.millpond.examples;

import dev.millpond.examples.crawler.CrawlerExample;
import dev.millpond.examples.echo.EchoExample;
import dev.millpond.examples.rpc.RpcExample;
import dev.millpond.examples.service.ServiceExample;
import dev.millpond.examples.sizing.SizingExample;
import dev.millpond.examples.tenants.TenantsExample;
import java.util.HashMap;
import java.util.Map;

/** What {@code mvn -q -Pdemo -Dexample=NAME} runs. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Map<String, Example> examples = new HashMap<>();
        examples.put("crawler", new CrawlerExample());
        examples.put("echo", new EchoExample());
        examples.put("rpc", new RpcExample());
        examples.put("service", new ServiceExample());
        examples.put("sizing", new SizingExample());
        examples.put("tenants", new TenantsExample());

        new Launcher(examples, System.out).runAndExit(String.join(" ", args));
    }
}
