import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Calls a solution by reflection, so it is compiled once for all solutions. Its argument is the plan that base.py
 * makes. It has no lambdas, which would slow the start of every case.
 */
final class JudgeDriver {
    private static final int CALLS_SENT_SINGLY = 200; // as in inside/calls.py
    private static final OutputStream replies = new FileOutputStream(FileDescriptor.out);
    static String ownPackage; // the solution's, with a dot at its end; or empty

    /** Ends the run with a message to the judge. */
    static final class Refusal extends Exception {
        final String line;

        Refusal(String message, String text) {
            StringBuilder json = new StringBuilder("[\"").append(message).append("\",");
            JudgeJson.writeText(text, json);
            line = json.append(']').toString();
        }
    }

    /** A function, a constructor or a method, with its types in the signature and as the solution declares them. */
    private static final class Callee {
        final byte[] quotedName;
        final JudgeType[] types;
        final JudgeType answerType;
        Executable executable;
        Type[] declared;

        Callee(List<?> plan, Class<?> owner, boolean isConstructor) throws Refusal {
            quotedName = ("\"" + plan.get(0) + "\"").getBytes(StandardCharsets.UTF_8);
            types = JudgeType.all((List<?>) plan.get(2));
            answerType = plan.get(3) == null ? null : new JudgeType((List<?>) plan.get(3));
            List<Executable> candidates = new ArrayList<>();
            if (isConstructor) Collections.addAll(candidates, owner.getDeclaredConstructors());
            for (Class<?> base = owner; base != null && !isConstructor; base = base.getSuperclass()) {
                for (Method method : base.getDeclaredMethods()) {
                    boolean hasTheName = ((List<?>) plan.get(1)).contains(method.getName());
                    if (hasTheName && !method.isBridge()) candidates.add(method);
                }
            }
            for (Executable candidate : candidates) {
                if (fits(candidate) && (executable == null || isBetter(candidate))) executable = candidate;
            }
            if (executable == null) throw new Refusal("Unfit", (String) plan.get(0));
            boolean isJavasOwn = executable.getDeclaringClass().getClassLoader() == null;
            if (!isJavasOwn) executable.setAccessible(true);
            declared = executable.getGenericParameterTypes();
        }

        private boolean fits(Executable candidate) {
            Type[] parameters = candidate.getGenericParameterTypes();
            if (parameters.length != types.length) return false;
            for (int index = 0; index < types.length; index++) {
                if (!types[index].fits(parameters[index], false)) return false;
            }
            return answerType == null || answerType.fits(((Method) candidate).getGenericReturnType(), true);
        }

        /** Reflection gives overloads in no fixed order, and a verdict must repeat. */
        private boolean isBetter(Executable candidate) {
            if (candidate.getDeclaringClass() != executable.getDeclaringClass()) return false;
            return candidate.toString().compareTo(executable.toString()) > 0;
        }

        Object[] readArguments(JudgeJson input) throws Exception {
            Object[] arguments = new Object[types.length];
            for (int index = 0; index < types.length; index++) {
                input.nextItem();
                arguments[index] = types[index].make(input.read(), declared[index]);
            }
            return arguments;
        }

        Object call(Object instance, Object[] arguments) throws Exception {
            if (executable instanceof Method) return ((Method) executable).invoke(instance, arguments);
            return ((Constructor<?>) executable).newInstance(arguments);
        }
    }

    public static void main(String[] words) throws Throwable {
        System.setOut(System.err);
        List<?> plan = (List<?>) new JudgeJson(words[0].getBytes(StandardCharsets.UTF_8)).read();
        JudgeJson input = new JudgeJson(readStdin());
        try {
            Class<?> owner = Class.forName((String) plan.get(0), false, JudgeDriver.class.getClassLoader());
            ownPackage = owner.getName().substring(0, owner.getName().lastIndexOf('.') + 1);
            if (((List<?>) plan.get(2)).isEmpty()) callFunction(owner, plan, input);
            else callMethods(owner, plan, input);
        } catch (Refusal refusal) {
            send(refusal.line);
        } catch (InvocationTargetException wrapper) {
            throw withoutDriver(wrapper.getCause());
        }
        System.exit(0); // it may have left a pool of threads running
    }

    private static void callFunction(Class<?> owner, List<?> plan, JudgeJson input) throws Exception {
        List<?> functionPlan = (List<?>) plan.get(1);
        Callee function = new Callee(functionPlan, owner, false);
        Object instance = null;
        if (!Modifier.isStatic(function.executable.getModifiers())) {
            List<?> noArguments = Arrays.asList(functionPlan.get(0), null, Collections.emptyList(), null);
            instance = new Callee(noArguments, owner, true).call(null, new Object[0]);
        }
        Object[] arguments = function.readArguments(input);
        Object returned = function.call(instance, arguments);
        StringBuilder reply = new StringBuilder("[\"Value\",");
        if (plan.get(3) == null) {
            function.answerType.write(returned, reply);
        } else {
            int changed = ((Long) plan.get(3)).intValue();
            function.types[changed].write(arguments[changed], reply);
        }
        send(reply.append(']'));
    }

    private static void callMethods(Class<?> owner, List<?> plan, JudgeJson input) throws Exception {
        Callee constructor = new Callee((List<?>) plan.get(1), owner, true);
        List<?> methodPlans = (List<?>) plan.get(2);
        Callee[] methods = new Callee[methodPlans.size()];
        for (int index = 0; index < methods.length; index++) {
            methods[index] = new Callee((List<?>) methodPlans.get(index), owner, false);
        }
        Object instance = constructor.call(null, constructor.readArguments(input));
        send("[\"Value\",[]]");
        input.nextItem();
        StringBuilder answers = new StringBuilder();
        for (int count = 1; input.nextItem(); count++) {
            answerOneCall(instance, methods, input, answers);
            if (count <= CALLS_SENT_SINGLY) sendAnswers(answers);
        }
        if (answers.length() > 0) sendAnswers(answers);
    }

    private static void answerOneCall(Object instance, Callee[] methods, JudgeJson input, StringBuilder answers)
            throws Exception {
        input.nextItem();
        int index = 0;
        while (!input.take(methods[index].quotedName)) index++;
        Callee method = methods[index];
        Object returned = method.call(instance, method.readArguments(input));
        input.nextItem();
        answers.append(answers.length() == 0 ? "[\"Value\",[" : ",");
        if (method.answerType == null) answers.append("null");
        else method.answerType.write(returned, answers);
    }

    private static void sendAnswers(StringBuilder answers) throws IOException {
        send(answers.append("]]"));
        answers.setLength(0);
    }

    private static byte[] readStdin() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] chunk = new byte[1 << 16];
        for (int count; (count = System.in.read(chunk)) > 0; ) bytes.write(chunk, 0, count);
        return bytes.toByteArray();
    }

    private static void send(CharSequence line) throws IOException {
        replies.write(line.toString().concat("\n").getBytes(StandardCharsets.UTF_8));
    }

    private static Throwable withoutDriver(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int end = frames.length;
        while (end > 0 && frames[end - 1].getClassName().matches("Judge.*|.*\\.reflect\\..*")) end--;
        error.setStackTrace(Arrays.copyOf(frames, end));
        return error;
    }
}
