package org.acuedge;

import android.app.Activity;
import android.content.Intent;
import doubles.Host;

public final class Phone {
    public Phone(Activity activity) {}

    public String folder() { return "private"; }

    public String language() { return "zh"; }

    public boolean mayUseCamera() { return Host.ask("allowed").equals("True"); }

    public int rotation() { return 0; }

    public void keepAwake(boolean awake) {}

    public void cue(byte[] samples, int rate, boolean strong) { Host.ask("note", "cue " + strong); }

    public void pick(String type, int request) { Host.ask("note", "pick " + type + " " + request); }

    public void create(String name, String type, int request) { Host.ask("note", "create " + type + " " + request); }

    public byte[] read(Intent chosen) throws java.io.IOException { throw new java.io.IOException("the file is gone"); }

    public byte[] readPhoto(Intent chosen) { return Host.bytes("photo"); }

    public void write(Intent chosen, byte[] data) { Host.ask("note", "write " + Host.text(data)); }
}
