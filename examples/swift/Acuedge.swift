// Not compiled here, and the packages have not run on Apple's runtime. iOS 16 or macOS 13.
// It runs the models and the emergency rules. examples/javascript has the steps from there to ranked points.
import CoreGraphics
import CoreML
import Foundation

private func json(_ url: URL) throws -> [String: Any] {
    try JSONSerialization.jsonObject(with: Data(contentsOf: url)) as! [String: Any]
}

struct Model {
    let about: [String: Any]
    let model: MLModel

    init(bundle: URL, name: String) async throws {
        about = try (json(bundle.appending(path: "manifest.json"))["models"] as! [String: [String: Any]])[name]!
        model = try await MLModel(contentsOf: MLModel.compileModel(at: bundle.appending(path: "\(name).mlpackage")))
    }

    func run(_ name: String, _ input: MLFeatureValue) throws -> [String: [Double]] {
        let outputs = try model.prediction(from: MLDictionaryFeatureProvider(dictionary: [name: input]))
        return Dictionary(uniqueKeysWithValues: outputs.featureNames.map { key in
            (key, MLShapedArray<Double>(converting: outputs.featureValue(for: key)!.multiArrayValue!).scalars)
        })
    }

    /// `crop` maps the unit square to pixels of the photo, from its top left.
    func run(_ photo: CGImage, _ crop: CGAffineTransform) throws -> [String: [Double]] {
        let wanted = model.modelDescription.inputDescriptionsByName["image"]!.imageConstraint!
        let size = CGFloat(wanted.pixelsWide), height = CGFloat(photo.height)
        let view = CGContext(
            data: nil, width: wanted.pixelsWide, height: wanted.pixelsHigh, bitsPerComponent: 8, bytesPerRow: 0,
            space: CGColorSpace(name: CGColorSpace.sRGB)!, bitmapInfo: CGImageAlphaInfo.noneSkipLast.rawValue)!
        view.interpolationQuality = .high
        view.concatenate(CGAffineTransform(a: size, b: 0, c: 0, d: -size, tx: 0, ty: size))  // Quartz's y points up
        view.concatenate(crop.inverted())
        view.concatenate(CGAffineTransform(a: 1, b: 0, c: 0, d: -1, tx: 0, ty: height))
        view.draw(photo, in: CGRect(x: 0, y: 0, width: CGFloat(photo.width), height: height))
        return try run("image", MLFeatureValue(cgImage: view.makeImage()!, constraint: wanted, options: nil))
    }
}

/// A turned square: its centre, and the vector from its top edge to its bottom edge.
func crop(_ centre: CGPoint, _ dx: Double, _ dy: Double, mirrored: Bool = false) -> CGAffineTransform {
    let flip = mirrored ? -1.0 : 1.0
    return CGAffineTransform(a: flip * dy, b: -flip * dx, c: dx, d: dy, tx: centre.x, ty: centre.y)
        .translatedBy(x: -0.5, y: -0.5)
}

/// The likeliest ear's points, in pixels of an upright photo; none if there is no ear.
func earPoints(in photo: CGImage, detector: Model, landmarks: Model) throws -> [String: CGPoint] {
    func place(_ xy: [Double], _ at: Int) -> CGPoint { CGPoint(x: xy[2 * at], y: xy[2 * at + 1]) }
    let side = Double(max(photo.width, photo.height))
    let whole = crop(CGPoint(x: photo.width / 2, y: photo.height / 2), 0, side)
    let cells = try detector.run(photo, whole)
    let score = cells["score"]!.max()!, cell = cells["score"]!.firstIndex(of: score)!
    let down = place(cells["down"]!, cell), scale = side * cells["size"]![cell] / hypot(down.x, down.y)
    let ear = crop(place(cells["centre"]!, cell).applying(whole), down.x * scale, down.y * scale, mirrored: cells["right"]![cell] > 0.5)
    let output = try landmarks.run(photo, ear)
    guard score * pow(output["presence"]![0], 6) > 0.48 else { return [:] }
    let points = (landmarks.about["points"] as! [[String: Any]]).enumerated()
    return Dictionary(uniqueKeysWithValues: points.map { ($1["id"] as! String, place(output["points"]!, $0).applying(ear)) })
}

struct Reader {
    let model: Model
    private var spellings: [Data: String] = [:], ids: [Data: Int] = [:]  // by bytes: String equates look-alikes
    private let safety: [String: Any]

    init(bundle: URL) async throws {
        model = try await Model(bundle: bundle, name: "text")
        safety = try json(bundle.appending(path: "data/safety.json"))
        let table = try JSONSerialization.jsonObject(with: Data(contentsOf: bundle.appending(path: "data/normalise.json")))
        for (char, plain) in table as! NSDictionary { spellings[Data((char as! String).utf8)] = plain as? String }
        for (id, token) in (model.about["vocabulary"] as! [String]).enumerated() { ids[Data(token.utf8)] = id }
    }

    func normalise(_ text: String) -> String {
        text.unicodeScalars.map { spellings[Data(String($0).utf8)] ?? String($0) }.joined()
            .replacingOccurrences(of: " +", with: " ", options: .regularExpression)
    }

    private func matches(_ pattern: String, _ text: String) throws -> [NSRange] {
        try NSRegularExpression(pattern: pattern).matches(in: text, range: NSRange(text.startIndex..., in: text)).map(\.range)
    }

    private func matches(rule: Any, _ text: String) throws -> [NSRange] {
        try ["zh", "en"].flatMap { try matches((rule as! [String: Any])[$0] as! String, text) }
    }

    func undenied(_ plain: String) throws -> String {
        try matches(rule: safety["denial"]!, plain).reduce(plain) {
            ($0 as NSString).replacingCharacters(in: $1, with: String(repeating: "\n", count: $1.length))
        }
    }

    /// A patient gets no points if this lists any, or if `scores` gives `emergency` over the bundle's threshold.
    func redFlags(_ plain: String, pregnant: Bool) throws -> [String] {
        let slips = safety["slips"] as! [String: String]
        let mended = try matches("[a-z]{4,}", plain).reversed().reduce(plain) { text, range in
            let word = (text as NSString).substring(with: range)
            return (text as NSString).replacingCharacters(in: range, with: slips[word] ?? word)
        }
        let said = pregnant ? Array((safety["pregnant"] as! [String: String]).values) : [""]
        let readings = try (said.map { $0 + mended } + [plain]).map(undenied)
        return try (safety["red_flags"] as! [String: Any])
            .filter { rule in try readings.contains { try !matches(rule: rule.value, $0).isEmpty } }.map(\.key)
    }

    private func pieces(_ word: Substring, _ prefix: String = "") -> [Int]? {
        if word.isEmpty { return [] }
        for end in (1...word.count).reversed() {
            if let id = ids[Data((prefix + word.prefix(end)).utf8)] { return pieces(word.dropFirst(end), "##").map { [id] + $0 } }
        }
        return nil
    }

    /// The outputs for each window of 64 tokens. The manifest's `labels` name their columns.
    func scores(_ undenied: String) throws -> [[String: [Double]]] {
        let words = try matches("[a-z]{1,32}|\\S", undenied).map { (undenied as NSString).substring(with: $0) }
        let tokens = words.flatMap { pieces($0[...]) ?? [1] }.map { Int32($0) }
        return try stride(from: 0, to: tokens.count, by: 48).map { start in
            let window = Array(tokens[start...].prefix(64)), length = [8, 16, 32, 64].first { $0 >= window.count }!
            let padded = MLShapedArray(scalars: window + Array(repeating: 0, count: length - window.count), shape: [1, length])
            return try model.run("ids", MLFeatureValue(multiArray: MLMultiArray(padded)))
        }
    }
}
