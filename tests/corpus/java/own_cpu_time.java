import java.lang.management.ManagementFactory;

public class Main {
    public static void main(String[] args) {
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.totalMemory() > runtime.freeMemory());
        System.out.println(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() > 0);
        System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() > 0);
    }
}
