import java.awt.Point;
import java.awt.Polygon;
import java.awt.geom.Line2D;

public class Main {
    public static void main(String[] args) {
        Polygon triangle = new Polygon(new int[] {0, 10, 0}, new int[] {0, 0, 10}, 3);
        System.out.println(triangle.contains(new Point(2, 3)) + " " + new Point(3, 4).distance(0, 0));
        System.out.println(Line2D.linesIntersect(0, 0, 4, 4, 0, 4, 4, 0));
    }
}
