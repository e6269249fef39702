import java.util.concurrent.*;

public class Main {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        Future<Integer> later = pool.schedule(() -> 6, 20, TimeUnit.MILLISECONDS);
        CompletableFuture<Integer> sooner = CompletableFuture.supplyAsync(() -> 3).thenApplyAsync(value -> value + 4);
        System.out.println(later.get() * sooner.get());
        pool.shutdown();
        System.out.println(pool.awaitTermination(10, TimeUnit.SECONDS));
    }
}
