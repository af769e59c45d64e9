package org.tensorflow.lite;

import doubles.Host;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;

/** LiteRT 1.4's signatures and overloads. Like it, this reads and writes a buffer from its position, and moves that. */
public final class Interpreter {
    public static class Options {
        public Options setNumThreads(int numThreads) { return this; }
    }

    private final String path;

    public Interpreter(File modelFile) { this(modelFile, null); }

    public Interpreter(File modelFile, Options options) { path = modelFile.getPath(); }

    public Interpreter(ByteBuffer byteBuffer, Options options) { throw new UnsupportedOperationException(); }

    public String[] getSignatureKeys() { return Host.ask("keys", path).split(" "); }

    public String[] getSignatureInputs(String signatureKey) { return Host.ask("names", path, signatureKey, "input").split(" "); }

    public String[] getSignatureOutputs(String signatureKey) { return Host.ask("names", path, signatureKey, "output").split(" "); }

    public Tensor getInputTensorFromSignature(String inputName, String signatureKey) { return tensor(signatureKey, "input", inputName); }

    public Tensor getOutputTensorFromSignature(String outputName, String signatureKey) { return tensor(signatureKey, "output", outputName); }

    public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs) { throw new UnsupportedOperationException(); }

    public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String signatureKey) {
        inputs.forEach((name, given) -> {
            ByteBuffer buffer = (ByteBuffer) given;
            byte[] data = new byte[tensor(signatureKey, "input", name).numBytes()];
            if (buffer.capacity() != data.length || buffer.order() != ByteOrder.nativeOrder()) throw new IllegalArgumentException(name);
            buffer.get(data);
            Host.ask("feed", path, signatureKey, name, Host.text(data));
        });
        outputs.forEach((name, buffer) -> ((ByteBuffer) buffer).put(Host.bytes("result", path, name)));
    }

    private Tensor tensor(String key, String side, String name) {
        int[] numbers = Arrays.stream(Host.ask("tensor", path, key, side, name).split(" ")).mapToInt(Integer::parseInt).toArray();
        return new Tensor() {
            public int[] shape() { return Arrays.copyOfRange(numbers, 1, numbers.length); }

            public int numBytes() { return numbers[0]; }
        };
    }
}
