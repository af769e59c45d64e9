package doubles;

/** The test's side of the doubles. Bytes cross as base64. */
public final class Host {
    public interface Answerer {
        String answer(String[] question);
    }

    private static Answerer answerer;

    public static void use(Answerer given) { answerer = given; }

    public static String ask(String... question) { return answerer.answer(question); }

    public static byte[] bytes(String... question) { return java.util.Base64.getDecoder().decode(ask(question)); }

    public static String text(byte[] data) { return java.util.Base64.getEncoder().encodeToString(data); }
}
