package org.acuedge;

import android.app.Activity;
import android.content.Context;
import android.graphics.ImageFormat;
import android.hardware.camera2.CameraAccessException;
import android.hardware.camera2.CameraCaptureSession;
import android.hardware.camera2.CameraCharacteristics;
import android.hardware.camera2.CameraDevice;
import android.hardware.camera2.CameraManager;
import android.hardware.camera2.CaptureRequest;
import android.media.Image;
import android.media.ImageReader;
import android.os.Handler;
import android.os.HandlerThread;
import android.util.Size;
import java.nio.ByteBuffer;
import java.util.Collections;

/** Camera2's newest frame as NV21. It is Java because pyjnius cannot extend Camera2's callback classes. */
public final class Camera extends CameraDevice.StateCallback {
    private static final int PIXELS = 960 * 720;
    private static final long PATIENCE_MS = 5000;

    public int width;
    public int sensor;
    public boolean front;

    private final CameraManager manager;
    private final HandlerThread thread = new HandlerThread("camera");
    private final Handler handler;
    private ImageReader reader;
    private volatile CameraDevice device;
    private byte[] newest;
    private volatile boolean ended;

    public Camera(Activity activity) {
        manager = (CameraManager) activity.getSystemService(Context.CAMERA_SERVICE);
        thread.start();
        handler = new Handler(thread.getLooper());
    }

    /** False if there is no camera. Takes the other one if none faces as asked. */
    public boolean open(boolean wantFront) throws CameraAccessException {
        String chosen = null;
        for (String id : manager.getCameraIdList()) {
            if (chosen == null || (facesFront(id) == wantFront && facesFront(chosen) != wantFront)) chosen = id;
        }
        if (chosen == null) return false;
        CameraCharacteristics about = manager.getCameraCharacteristics(chosen);
        Size size = null;
        for (Size each : about.get(CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP).getOutputSizes(ImageFormat.YUV_420_888)) {
            if (size == null || misfit(each) < misfit(size)) size = each;
        }
        width = size.getWidth();
        sensor = about.get(CameraCharacteristics.SENSOR_ORIENTATION);
        front = facesFront(chosen);
        reader = ImageReader.newInstance(width, size.getHeight(), ImageFormat.YUV_420_888, 3);
        reader.setOnImageAvailableListener(this::take, handler);
        manager.openCamera(chosen, Runnable::run, this);
        return true;
    }

    /** Waits for a frame that it has not given yet. Null once the camera is lost. */
    public synchronized byte[] next() throws InterruptedException {
        long deadline = System.nanoTime() / 1000000 + PATIENCE_MS;
        for (long left = PATIENCE_MS; newest == null && !ended && left > 0; left = deadline - System.nanoTime() / 1000000) {
            wait(left);
        }
        byte[] frame = newest;
        newest = null;
        return frame;
    }

    /** Returns once the camera is free. The closing runs on the camera's thread, between two frames. */
    public void close() throws InterruptedException {
        end();
        handler.post(() -> {
            if (device != null) device.close();
            if (reader != null) reader.close();
        });
        thread.quitSafely();
        thread.join(PATIENCE_MS);
    }

    @Override
    public void onOpened(CameraDevice opened) {
        device = opened;
        if (ended || !handler.post(() -> start(opened))) opened.close();
    }

    private void start(CameraDevice opened) {
        try {
            CaptureRequest.Builder request = opened.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW);
            request.addTarget(reader.getSurface());
            opened.createCaptureSession(Collections.singletonList(reader.getSurface()), new CameraCaptureSession.StateCallback() {
                @Override
                public void onConfigured(CameraCaptureSession session) {
                    try {
                        session.setRepeatingRequest(request.build(), null, handler);
                    } catch (CameraAccessException | RuntimeException lost) {
                        end();
                    }
                }

                @Override
                public void onConfigureFailed(CameraCaptureSession session) {
                    end();
                }
            }, handler);
        } catch (CameraAccessException | RuntimeException lost) {
            onDisconnected(opened);
        }
    }

    @Override
    public void onDisconnected(CameraDevice lost) {
        lost.close();
        end();
    }

    @Override
    public void onError(CameraDevice lost, int error) {
        onDisconnected(lost);
    }

    private void take(ImageReader from) {
        try (Image image = from.acquireLatestImage()) {
            if (image == null) return;
            byte[] frame = nv21(image);
            synchronized (this) {
                newest = frame;
                notifyAll();
            }
        } catch (RuntimeException closed) {
            end();
        }
    }

    /** Rows may be padded, and the two chroma planes may be apart or interleaved. */
    private static byte[] nv21(Image image) {
        int width = image.getWidth(), height = image.getHeight(), at = width * height;
        byte[] frame = new byte[at * 3 / 2];
        Image.Plane[] planes = image.getPlanes();
        ByteBuffer y = planes[0].getBuffer(), u = planes[1].getBuffer(), v = planes[2].getBuffer();
        int lumaRow = planes[0].getRowStride(), chromaRow = planes[1].getRowStride(), step = planes[1].getPixelStride();
        for (int row = 0; row < height; row++) {
            y.position(row * lumaRow);
            y.get(frame, row * width, width);
        }
        for (int row = 0; row < height / 2; row++) {
            for (int column = 0; column < width / 2; column++) {
                frame[at++] = v.get(row * chromaRow + column * step);
                frame[at++] = u.get(row * chromaRow + column * step);
            }
        }
        return frame;
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    private boolean facesFront(String id) throws CameraAccessException {
        Integer facing = manager.getCameraCharacteristics(id).get(CameraCharacteristics.LENS_FACING);
        return facing != null && facing == CameraCharacteristics.LENS_FACING_FRONT;
    }

    private static int misfit(Size size) {
        return Math.abs(size.getWidth() * size.getHeight() - PIXELS);
    }
}
