package dev.sinkwell.entry.http;

import dev.sinkwell.entry.LocalMaintenance;
import dev.sinkwell.entry.service.PushEndpoint;
import dev.sinkwell.entry.service.Service;
import dev.sinkwell.entry.service.Upload;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** {@code POST /pubsub} and {@code POST /maintain}. */
final class Routes {
    private final Service service;
    private final PushEndpoint pushes;
    private final LocalMaintenance localMaintenance;

    Routes(Service service, PushEndpoint pushes, LocalMaintenance localMaintenance) {
        this.service = service;
        this.pushes = pushes;
        this.localMaintenance = localMaintenance;
    }

    void addTo(Router router) {
        router.post("/pubsub").handler(this::push);
        // Its body says nothing, and a flood of pushes must not keep it out.
        router.post("/maintain").handler(context -> {
            boolean full = "true".equals(context.request().resume().getParam("full"));
            answer(
                    context,
                    context.vertx()
                            .executeBlocking(() -> localMaintenance.inTurn(() -> service.maintain(full)), false));
        });
    }

    private void push(RoutingContext context) {
        HttpServerRequest request = context.request();
        answer(context, Bodies.read(context, pushes.uploads(), upload -> {
            try {
                return pushes.answer(request.query(), request.headers(), upload);
            } finally {
                localMaintenance.runSoon();
            }
        }));
    }

    private static void answer(RoutingContext context, Future<Service.Answer> work) {
        work.onSuccess(answer -> context.response()
                        .setStatusCode(answer.status())
                        .putHeader("content-type", "application/json")
                        .end(answer.json())
                        .onComplete(sent -> {
                            // Only a sender that has stalled is answered before its request's end.
                            if (answer.status() == Upload.TIMED_OUT) {
                                context.request().connection().close();
                            }
                        }))
                .onFailure(context::fail);
    }
}
