name: Android
on: workflow_dispatch
permissions:
  contents: read

jobs:
  apk:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: sudo apt-get update -qq && sudo apt-get install -qq -y autoconf automake autopoint cmake libffi-dev libltdl-dev libssl-dev libtool pkg-config zip
      - run: make apk
        env:
          APP_ANDROID_ACCEPT_SDK_LICENSE: "True"
      - name: The merged manifest asks for no network and no storage
        run: |
          aapt=$(find ~/.buildozer -name aapt -type f | head -1)
          "$aapt" dump permissions dist/*.apk | tee permissions.txt
          ! grep -E 'INTERNET|STORAGE|PHONE' permissions.txt
      - uses: actions/upload-artifact@v4
        with:
          name: acuedge-debug-apk
          path: dist/*.apk
