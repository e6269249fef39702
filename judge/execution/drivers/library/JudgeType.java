import java.lang.reflect.*;
import java.math.BigInteger;
import java.util.*;

/** One type of a signature. It makes values of whatever Java type the solution declares, and writes them back. */
final class JudgeType {
    private static final Class<?>[] LISTS = {ArrayList.class, LinkedList.class, ArrayDeque.class, Stack.class};
    private static final Class<?>[] SETS = {LinkedHashSet.class, TreeSet.class};
    private static final Class<?>[] MAPS = {LinkedHashMap.class, TreeMap.class};
    private static final List<Class<?>> INTEGERS = Arrays.asList(
        long.class, Long.class, int.class, Integer.class, short.class, Short.class, BigInteger.class);
    private static final List<Class<?>> FLOATS = Arrays.asList(double.class, Double.class, float.class, Float.class);

    private final String name;
    private final boolean isInteger;
    private final JudgeType[] parts;

    JudgeType(List<?> plan) {
        name = (String) plan.get(0);
        isInteger = name.equals("int");
        parts = all(plan.subList(1, plan.size()));
    }

    static JudgeType[] all(List<?> plans) {
        JudgeType[] types = new JudgeType[plans.size()];
        for (int index = 0; index < types.length; index++) types[index] = new JudgeType((List<?>) plans.get(index));
        return types;
    }

    boolean fits(Type declared, boolean isAnswer) {
        Class<?> raw = classOf(declared);
        if (raw == Object.class || raw == Comparable.class) return true;
        switch (name) {
            case "int":
                return INTEGERS.contains(raw) || raw == Number.class;
            case "float":
                return FLOATS.contains(raw) || raw == Number.class || (isAnswer && INTEGERS.contains(raw));
            case "bool":
                return raw == boolean.class || raw == Boolean.class;
            case "str":
                return raw.isAssignableFrom(String.class) || raw == char.class || raw == Character.class;
            case "optional":
                if (raw == Optional.class) return parts[0].fits(itemOf(declared, 0), isAnswer);
                return !raw.isPrimitive() && parts[0].fits(declared, isAnswer);
            case "set":
                return concrete(raw, SETS) != null && parts[0].fits(itemOf(declared, 0), isAnswer);
            case "dict":
                return concrete(raw, MAPS) != null && partsFit(declared, isAnswer);
            case "list":
                return isSequence(raw) && parts[0].fits(itemOf(declared, 0), isAnswer);
            case "tuple":
                boolean isPair = raw == Map.Entry.class && parts.length == 2;
                boolean hasTheShape = isSequence(raw) || isPair || ownFields(raw).size() == parts.length;
                return hasTheShape && partsFit(declared, isAnswer);
            default:
                JudgeNodes nodes = new JudgeNodes(name, declared);
                return nodes.fit(isAnswer) && parts[0].fits(nodes.valueType(), isAnswer);
        }
    }

    private boolean partsFit(Type declared, boolean isAnswer) {
        for (int index = 0; index < parts.length; index++) {
            if (!parts[index].fits(partOf(declared, index), isAnswer)) return false;
        }
        return true;
    }

    /** It is short, so that the JIT soon compiles the usual case. */
    Object make(Object plain, Type declared) throws Exception {
        return isInteger ? makeInteger(plain, classOf(declared)) : makeOther(plain, declared);
    }

    private Object makeOther(Object plain, Type declared) throws Exception {
        Class<?> raw = classOf(declared);
        switch (name) {
            case "float":
                return raw == float.class || raw == Float.class ? (Object) ((Double) plain).floatValue() : plain;
            case "bool":
                return plain;
            case "str":
                if (raw != char.class && raw != Character.class) return plain;
                if (((String) plain).length() == 1) return ((String) plain).charAt(0);
                throw new JudgeDriver.Refusal("TooNarrow", "a text of length " + ((String) plain).length());
            case "optional":
                if (raw != Optional.class) return plain == null ? null : parts[0].make(plain, declared);
                return plain == null ? Optional.empty() : Optional.of(parts[0].make(plain, itemOf(declared, 0)));
            case "dict":
                return makeMap((List<?>) plain, declared);
            case "ListNode":
            case "TreeNode":
                Type nodeType = raw == Object.class ? Class.forName(JudgeDriver.ownPackage.concat(name)) : declared;
                return new JudgeNodes(name, nodeType).make((List<?>) plain, parts[0]);
            default:
                return makeFromItems((List<?>) plain, declared);
        }
    }

    private static Object makeInteger(Object plain, Class<?> raw) throws JudgeDriver.Refusal {
        if (raw == BigInteger.class) return new BigInteger(plain.toString());
        if (plain instanceof Long) {
            long value = (Long) plain;
            if (raw == int.class || raw == Integer.class) {
                if (value == (int) value) return (int) value;
            } else if (raw == short.class || raw == Short.class) {
                if (value == (short) value) return (short) value;
            } else {
                return plain;
            }
        } else if (raw.isInstance(plain)) {
            return plain;
        }
        throw new JudgeDriver.Refusal("TooNarrow", "the integer " + plain);
    }

    @SuppressWarnings("unchecked")
    private Object makeMap(List<?> pairs, Type declared) throws Exception {
        Class<?> container = concrete(classOf(declared), MAPS);
        Map<Object, Object> map = (Map<Object, Object>) container.getConstructor().newInstance();
        for (Object item : pairs) {
            List<?> pair = (List<?>) item;
            map.put(parts[0].make(pair.get(0), partOf(declared, 0)), parts[1].make(pair.get(1), partOf(declared, 1)));
        }
        return map;
    }

    /** A list, a set or a tuple. */
    @SuppressWarnings("unchecked")
    private Object makeFromItems(List<?> plain, Type declared) throws Exception {
        Class<?> raw = classOf(declared);
        boolean isTuple = name.equals("tuple");
        Type itemType = itemOf(declared, 0);
        Object[] items = new Object[plain.size()];
        for (int index = 0; index < items.length; index++) {
            Type part = isTuple ? partOf(declared, index) : itemType;
            items[index] = parts[isTuple ? index : 0].make(plain.get(index), part);
        }
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), items.length);
            for (int index = 0; index < items.length; index++) Array.set(array, index, items[index]);
            return array;
        }
        if (raw == Map.Entry.class) return new AbstractMap.SimpleEntry<>(items[0], items[1]);
        Class<?> container = concrete(raw, name.equals("set") ? SETS : LISTS);
        if (container == null) return JudgeNodes.construct(raw, ownFields(raw), items);
        Collection<Object> collection = (Collection<Object>) container.getConstructor().newInstance();
        Collections.addAll(collection, items);
        return collection;
    }

    /** What does not fit is written as a mark, as types/codec.py describes. */
    void write(Object value, StringBuilder json) throws Exception {
        if (value instanceof Long || value instanceof Integer) json.append(((Number) value).longValue());
        else writeOther(value, json);
    }

    private void writeOther(Object value, StringBuilder json) throws Exception {
        if (value == null || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof Optional) {
            write(((Optional<?>) value).orElse(null), json);
        } else if (name.equals("optional")) {
            parts[0].write(value, json);
        } else if (value instanceof Number) {
            json.append(value instanceof Float ? (Object) ((Float) value).doubleValue() : value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            JudgeJson.writeText(value.toString(), json);
        } else if (name.endsWith("Node")) {
            new JudgeNodes(name, value.getClass()).write(value, parts[0], json);
        } else {
            writeItems(value, json);
        }
    }

    private void writeItems(Object value, StringBuilder json) throws Exception {
        List<Object> items = parts.length == 0 ? null : itemsOf(value);
        if (items == null) {
            writeMark(value, json);
            return;
        }
        json.append('[');
        for (int index = 0; index < items.size(); index++) {
            if (index > 0) json.append(',');
            if (name.equals("dict")) {
                Map.Entry<?, ?> pair = (Map.Entry<?, ?>) items.get(index);
                parts[0].write(pair.getKey(), json.append('['));
                parts[1].write(pair.getValue(), json.append(','));
                json.append(']');
            } else {
                parts[Math.min(index, parts.length - 1)].write(items.get(index), json);
            }
        }
        json.append(']');
    }

    /** Null if the value is of another sort. */
    private List<Object> itemsOf(Object value) throws Exception {
        List<Object> items = new ArrayList<>();
        if (name.equals("dict")) {
            if (!(value instanceof Map)) return null;
            for (Map.Entry<?, ?> pair : ((Map<?, ?>) value).entrySet()) items.add(new AbstractMap.SimpleEntry<>(pair));
        } else if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(item);
        } else if (value.getClass().isArray()) {
            for (int index = 0; index < Array.getLength(value); index++) items.add(Array.get(value, index));
        } else if (!name.equals("tuple")) {
            return null;
        } else if (value instanceof Map.Entry) {
            Collections.addAll(items, ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
        } else {
            for (Field field : ownFields(value.getClass())) items.add(field.get(value));
        }
        return items;
    }

    static void writeMark(Object value, StringBuilder json) {
        JudgeJson.writeText(value == null ? "NoneType" : value.getClass().getSimpleName(), json.append("{\"!\":"));
        json.append('}');
    }

    private static boolean isSequence(Class<?> raw) {
        return raw.isArray() || concrete(raw, LISTS) != null;
    }

    private static Class<?> concrete(Class<?> raw, Class<?>[] choices) {
        for (Class<?> choice : choices) {
            if (raw.isAssignableFrom(choice)) return choice;
        }
        return null;
    }

    /** Of a record or a class of the solution's own, which may serve for a tuple. */
    static List<Field> ownFields(Class<?> raw) {
        List<Field> fields = new ArrayList<>();
        if (raw.getClassLoader() == null) return fields;
        for (Field field : raw.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
            field.setAccessible(true);
            fields.add(field);
        }
        return fields;
    }

    static Class<?> classOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof TypeVariable) return classOf(((TypeVariable<?>) type).getBounds()[0]);
        return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
    }

    private static Type itemOf(Type type, int index) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (classOf(type).isArray()) return classOf(type).getComponentType();
        if (!(type instanceof ParameterizedType)) return Object.class;
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        return arguments[Math.min(index, arguments.length - 1)];
    }

    private static Type partOf(Type type, int index) {
        List<Field> fields = ownFields(classOf(type));
        return fields.isEmpty() ? itemOf(type, index) : typeOf(fields.get(index), type);
    }

    /** For a field of type T in a Pair<T>, what T stands for here. */
    static Type typeOf(Field field, Type owner) {
        int index = Arrays.asList(classOf(owner).getTypeParameters()).indexOf(field.getGenericType());
        return index >= 0 && owner instanceof ParameterizedType ? itemOf(owner, index) : field.getGenericType();
    }
}
