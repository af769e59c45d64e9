package org.acuedge;

import android.app.Activity;
import doubles.Host;

public final class Camera {
    public int width = 480;
    public int sensor = 270;
    public boolean front = true;

    public Camera(Activity activity) {}

    public boolean open(boolean wantFront) { return Host.ask("open").equals("True"); }

    public byte[] next() {
        byte[] frame = Host.bytes("frame");
        return frame.length == 0 ? null : frame;
    }

    public void close() { Host.ask("close"); }
}
