package org.acuedge;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.graphics.Bitmap;
import android.graphics.ImageDecoder;
import android.media.AudioAttributes;
import android.media.AudioFormat;
import android.media.AudioTrack;
import android.view.HapticFeedbackConstants;
import android.view.View;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;

/** Files, sound and the screen. None of these needs a permission. */
public final class Phone {
    private static final int LONGEST_SIDE = 2048;

    private final Activity activity;
    private AudioTrack playing;

    public Phone(Activity activity) {
        this.activity = activity;
    }

    /** Android keeps this folder out of cloud backups and of transfers to another device. */
    public String folder() {
        return activity.getNoBackupFilesDir().getAbsolutePath();
    }

    public String language() {
        return Locale.getDefault().getLanguage();
    }

    public boolean mayUseCamera() {
        return activity.checkSelfPermission(Manifest.permission.CAMERA) == PackageManager.PERMISSION_GRANTED;
    }

    public int rotation() {
        return 90 * activity.getWindowManager().getDefaultDisplay().getRotation();
    }

    public void keepAwake(boolean awake) {
        activity.runOnUiThread(() -> view().setKeepScreenOn(awake));
    }

    public void cue(byte[] samples, int rate, boolean strong) {
        int feel = strong ? HapticFeedbackConstants.LONG_PRESS : HapticFeedbackConstants.VIRTUAL_KEY;
        activity.runOnUiThread(() -> view().performHapticFeedback(feel));
        if (playing != null) playing.release();
        playing = new AudioTrack.Builder()
            .setAudioAttributes(new AudioAttributes.Builder().setUsage(AudioAttributes.USAGE_MEDIA).build())
            .setAudioFormat(new AudioFormat.Builder()
                .setEncoding(AudioFormat.ENCODING_PCM_16BIT)
                .setChannelMask(AudioFormat.CHANNEL_OUT_MONO)
                .setSampleRate(rate)
                .build())
            .setTransferMode(AudioTrack.MODE_STATIC)
            .setBufferSizeInBytes(samples.length)
            .build();
        playing.write(samples, 0, samples.length);
        playing.play();
    }

    public void pick(String type, int request) {
        activity.startActivityForResult(document(Intent.ACTION_OPEN_DOCUMENT, type), request);
    }

    public void create(String name, String type, int request) {
        activity.startActivityForResult(document(Intent.ACTION_CREATE_DOCUMENT, type).putExtra(Intent.EXTRA_TITLE, name), request);
    }

    public byte[] read(Intent chosen) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        try (InputStream stream = activity.getContentResolver().openInputStream(chosen.getData())) {
            byte[] block = new byte[65536];
            for (int count = stream.read(block); count >= 0; count = stream.read(block)) data.write(block, 0, count);
        }
        return data.toByteArray();
    }

    /** As a JPEG. ImageDecoder turns it upright. */
    public byte[] readPhoto(Intent chosen) throws IOException {
        ImageDecoder.Source source = ImageDecoder.createSource(activity.getContentResolver(), chosen.getData());
        Bitmap photo = ImageDecoder.decodeBitmap(source, (decoder, info, ignored) -> {
            decoder.setAllocator(ImageDecoder.ALLOCATOR_SOFTWARE);
            decoder.setTargetSampleSize(1 + Math.max(info.getSize().getWidth(), info.getSize().getHeight()) / (LONGEST_SIDE + 1));
        });
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        photo.compress(Bitmap.CompressFormat.JPEG, 95, data);
        return data.toByteArray();
    }

    public void write(Intent chosen, byte[] data) throws IOException {
        try (OutputStream stream = activity.getContentResolver().openOutputStream(chosen.getData(), "rwt")) {
            stream.write(data);
        }
    }

    private View view() {
        return activity.getWindow().getDecorView();
    }

    private static Intent document(String action, String type) {
        return new Intent(action).addCategory(Intent.CATEGORY_OPENABLE).setType(type);
    }
}
