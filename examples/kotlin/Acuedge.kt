// Not compiled here. Android, with implementation("com.google.ai.edge.litert:litert:1.4.0").
// It runs the models and the emergency rules. examples/javascript has the steps from there to ranked points.
import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Matrix
import android.graphics.Paint
import org.json.JSONObject
import org.tensorflow.lite.Interpreter
import java.io.File
import java.nio.ByteBuffer
import java.nio.ByteOrder
import kotlin.math.hypot
import kotlin.math.pow

private fun direct(bytes: Int): ByteBuffer = ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder())
private fun json(file: File) = JSONObject(file.readText())
private fun FloatArray.argmax() = indices.maxBy { this[it] }

class Model(bundle: File, name: String) {
    val about: JSONObject = json(File(bundle, "manifest.json")).getJSONObject("models").getJSONObject(name)
    private val interpreter = Interpreter(File(bundle, "$name.tflite"))

    fun run(name: String, input: ByteBuffer, signature: String = "serving_default"): Map<String, FloatArray> {
        val outputs = interpreter.getSignatureOutputs(signature)
            .associateWith { direct(interpreter.getOutputTensorFromSignature(it, signature).numBytes()) }
        interpreter.runSignature(mapOf(name to input.rewind()), outputs, signature)
        return outputs.mapValues { (_, bytes) ->
            FloatArray(bytes.capacity() / 4) { bytes.getFloat(4 * it) }
        }
    }
}

/** A turned square of the photo: its centre, and the vector from its top edge to its bottom edge. */
data class Crop(val x: Float, val y: Float, val dx: Float, val dy: Float, val mirrored: Boolean = false) {
    fun toPhoto(u: Float, v: Float): Pair<Float, Float> {
        val across = if (mirrored) 0.5f - u else u - 0.5f
        return Pair(x + across * dy + (v - 0.5f) * dx, y - across * dx + (v - 0.5f) * dy)
    }

    /** Shrink a photo to about 600 pixels first: sampling a large one aliases. */
    fun pixels(photo: Bitmap, size: Int): ByteBuffer {
        val from = listOf(toPhoto(0f, 0f), toPhoto(1f, 0f), toPhoto(0f, 1f)).flatMap { it.toList() }.toFloatArray()
        val to = floatArrayOf(0f, 0f, size.toFloat(), 0f, 0f, size.toFloat())
        val view = Bitmap.createBitmap(size, size, Bitmap.Config.ARGB_8888).apply { eraseColor(Color.BLACK) }
        Canvas(view).drawBitmap(photo, Matrix().apply { setPolyToPoly(from, 0, to, 0, 3) }, Paint(Paint.FILTER_BITMAP_FLAG))
        val colours = IntArray(size * size).also { view.getPixels(it, 0, size, 0, 0, size, size) }
        return direct(3 * colours.size).apply { for (c in colours) for (shift in 16 downTo 0 step 8) put((c shr shift).toByte()) }
    }
}

class EarFinder(bundle: File) {
    private val detector = Model(bundle, "detector")
    private val landmarks = Model(bundle, "landmarks")

    /** The likeliest ear's points, in pixels of an upright photo; none if there is no ear. */
    fun find(photo: Bitmap): Map<String, Pair<Float, Float>> {
        val side = maxOf(photo.width, photo.height).toFloat()
        val whole = Crop(photo.width / 2f, photo.height / 2f, 0f, side)
        val cells = detector.run("image", whole.pixels(photo, 256))
        val cell = cells.getValue("score").argmax()
        val (x, y) = cells.getValue("centre").let { whole.toPhoto(it[2 * cell], it[2 * cell + 1]) }
        val (dx, dy) = cells.getValue("down").drop(2 * cell)
        val scale = side * cells.getValue("size")[cell] / hypot(dx, dy)
        val crop = Crop(x, y, dx * scale, dy * scale, cells.getValue("right")[cell] > 0.5f)
        val ear = landmarks.run("image", crop.pixels(photo, 128))
        if (cells.getValue("score")[cell] * ear.getValue("presence")[0].pow(6) <= 0.48f) return emptyMap()
        val (ids, xy) = Pair(landmarks.about.getJSONArray("points"), ear.getValue("points"))
        return (0 until ids.length()).associate { ids.getJSONObject(it).getString("id") to crop.toPhoto(xy[2 * it], xy[2 * it + 1]) }
    }
}

class Reader(bundle: File) {
    private val model = Model(bundle, "text")
    private val spellings = json(File(bundle, "data/normalise.json"))
    private val safety = json(File(bundle, "data/safety.json"))
    private val ids = model.about.getJSONArray("vocabulary").run { (0 until length()).associateBy { getString(it) } }

    fun normalise(text: String) =
        Regex("(?s).").replace(text) { spellings.optString(it.value, it.value) }.replace(Regex(" +"), " ")

    private fun pattern(rule: JSONObject) = Regex(rule.getString("zh") + "|" + rule.getString("en"))

    fun undenied(plain: String) = pattern(safety.getJSONObject("denial")).replace(plain) { "\n".repeat(it.value.length) }

    /** A patient gets no points if this lists any, or if `scores` gives `emergency` over the bundle's threshold. */
    fun redFlags(plain: String, pregnant: Boolean): List<String> {
        val mended = Regex("[a-z]{4,}").replace(plain) { safety.getJSONObject("slips").optString(it.value, it.value) }
        val said = if (pregnant) listOf("zh", "en").map { safety.getJSONObject("pregnant").getString(it) } else listOf("")
        val readings = (said.map { it + mended } + plain).map(::undenied)
        val rules = safety.getJSONObject("red_flags")
        return rules.keys().asSequence().filter { id -> readings.any { pattern(rules.getJSONObject(id)).containsMatchIn(it) } }.toList()
    }

    private fun pieces(word: String, prefix: String = ""): List<Int>? {
        if (word.isEmpty()) return emptyList()
        val end = (word.length downTo 1).firstOrNull { prefix + word.take(it) in ids } ?: return null
        return pieces(word.drop(end), "##")?.let { listOf(ids.getValue(prefix + word.take(end))) + it }
    }

    /** The outputs for each window of 64 tokens. The manifest's `labels` name their columns. */
    fun scores(undenied: String): List<Map<String, FloatArray>> {
        val tokens = Regex("[a-z]{1,32}|\\S").findAll(undenied).flatMap { pieces(it.value) ?: listOf(1) }.toList()
        return tokens.windowed(64, 48, partialWindows = true).map { window ->
            val length = listOf(8, 16, 32, 64).first { it >= window.size }
            model.run("ids", direct(4 * length).apply { window.forEach { putInt(it) } }, "length_$length")
        }
    }
}
