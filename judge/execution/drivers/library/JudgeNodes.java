import java.lang.reflect.*;
import java.util.*;

/** The chains or the trees of one class of node, which may be the solution's own. */
final class JudgeNodes {
    private final Type declared;
    private final Class<?> raw;
    private final List<Field> fields = new ArrayList<>(); // val, and then the links
    private final int links;

    JudgeNodes(String name, Type declared) {
        this.declared = declared;
        raw = JudgeType.classOf(declared);
        links = name.equals("TreeNode") ? 2 : 1;
        for (String wanted : links == 2 ? Arrays.asList("val", "left", "right") : Arrays.asList("val", "next")) {
            Field field = fieldCalled(wanted);
            if (field != null) fields.add(field);
        }
    }

    private Field fieldCalled(String name) {
        for (Class<?> base = raw; base != null; base = base.getSuperclass()) {
            for (Field field : JudgeType.ownFields(base)) {
                if (field.getName().equals(name)) return field;
            }
        }
        return null;
    }

    boolean fit(boolean isAnswer) {
        return fields.size() == 1 + links && (isAnswer || constructorFor(raw, fields) != null);
    }

    Type valueType() {
        return JudgeType.typeOf(fields.get(0), declared);
    }

    /** Children come first, so that a record also serves. */
    Object make(List<?> values, JudgeType itemType) throws Exception {
        Constructor<?> constructor = constructorFor(raw, fields);
        Type valueType = valueType();
        int lastLink = links * (values.size() - Collections.frequency(values, null));
        Object[] nodes = new Object[lastLink + 1];
        for (int index = values.size() - 1; index >= 0; index--) {
            if (values.get(index) == null) continue;
            Object[] contents = new Object[1 + links];
            contents[0] = itemType.make(values.get(index), valueType);
            System.arraycopy(nodes, lastLink - links + 1, contents, 1, links);
            nodes[index] = construct(constructor, fields, contents);
            lastLink -= links;
        }
        return nodes[0];
    }

    void write(Object first, JudgeType itemType, StringBuilder json) throws Exception {
        if (!fit(true)) {
            JudgeType.writeMark(first, json);
            return;
        }
        Map<Object, Integer> indexes = new IdentityHashMap<>();
        List<Object> queue = new ArrayList<>(Collections.singleton(first));
        json.append('[');
        for (int index = 0; index < queue.size(); index++) {
            Object node = queue.get(index);
            if (index > 0) json.append(',');
            if (node == null) {
                json.append("null");
                continue;
            }
            Integer earlier = indexes.put(node, index);
            if (earlier != null) {
                json.append("{\"!\":").append(earlier).append('}');
                break;
            }
            Object value = fields.get(0).get(node);
            if (value == null) JudgeType.writeMark(null, json);
            else itemType.write(value, json);
            for (int link = 1; link <= links; link++) {
                Object linked = fields.get(link).get(node);
                if (linked != null || links == 2) queue.add(linked);
            }
        }
        json.append(']');
    }

    static Object construct(Class<?> raw, List<Field> fields, Object[] contents) throws Exception {
        return construct(constructorFor(raw, fields), fields, contents);
    }

    /** The constructor takes the first few of the contents, and the other fields are set afterwards. */
    private static Object construct(Constructor<?> constructor, List<Field> fields, Object[] contents)
            throws Exception {
        int outer = outerParameters(constructor.getDeclaringClass());
        int given = constructor.getParameterCount() - outer;
        Object[] arguments = new Object[outer + given];
        System.arraycopy(contents, 0, arguments, outer, given);
        Object made = constructor.newInstance(arguments);
        for (int index = given; index < contents.length; index++) fields.get(index).set(made, contents[index]);
        return made;
    }

    /** The one that takes the most of the fields, in their order. */
    private static Constructor<?> constructorFor(Class<?> raw, List<Field> fields) {
        Constructor<?> best = null;
        for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
            List<Class<?>> parameters = Arrays.asList(constructor.getParameterTypes());
            parameters = parameters.subList(outerParameters(raw), parameters.size());
            boolean fits = parameters.size() <= fields.size();
            for (int index = 0; fits && index < parameters.size(); index++) {
                fits = parameters.get(index) == fields.get(index).getType();
            }
            if (fits && (best == null || constructor.getParameterCount() > best.getParameterCount())) best = constructor;
        }
        if (best != null) best.setAccessible(true);
        return best;
    }

    /** An inner class that is not static takes its outer instance first. A node has no use for it. */
    private static int outerParameters(Class<?> raw) {
        return raw.isMemberClass() && !Modifier.isStatic(raw.getModifiers()) ? 1 : 0;
    }
}
