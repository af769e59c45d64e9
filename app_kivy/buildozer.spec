# `make apk` gathers the packages in build/android, and builds from this file.

[app]
title = acuedge
package.name = acuedge
package.domain = org.acuedge
version = 0.4.0

source.dir = ../build/android
source.include_exts = py,json,npz,otf,svg,tflite,toml,tsv,txt
source.exclude_dirs = acuedge/checks,acuedge/cli,acuedge_assets/open_models
source.exclude_patterns = */reference/*
requirements = python3,kivy,numpy,pillow,opencv,pyjnius,android,sqlite3

orientation = portrait,landscape,portrait-reverse,landscape-reverse
android.manifest.orientation = fullUser
fullscreen = 0
android.presplash_color = #F6F4EF

android.permissions = android.permission.CAMERA
android.allow_backup = False
# From 35 on, Android draws an app under the system bars, which this one does not allow for.
android.api = 34
# For ImageDecoder
android.minapi = 28
# At 24, python-for-android picks wheels that pip then refuses.
android.ndk_api = 28
android.accept_sdk_license = False
android.archs = arm64-v8a
android.add_src = java
android.enable_androidx = True
# 1.4 has the Interpreter class
android.gradle_dependencies = com.google.ai.edge.litert:litert:1.4.0
p4a.branch = v2026.05.09

[buildozer]
log_level = 1
build_dir = ../build/buildozer
bin_dir = ../dist
