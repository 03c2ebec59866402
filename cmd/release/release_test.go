//go:build unix

package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// clone is the one that the test runs in. In any other folder, Go would compile every package again.
const clone = "../.."

func TestACloneHasEveryFileOfTheBinary(t *testing.T) {
	const each = `{{if and .Module .Module.Main}}{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	files := run(t, clone, "go", "list", "-deps", "-f", each, "./cmd/tenon")
	has(t, files, "web/ui/dist/index.html", "fixtures/examples/parcel-quote.yaml")
	paths := strings.FieldsFunc(files, func(c rune) bool { return c == '\n' })
	if ignored := run(t, clone, "git", append([]string{"ls-files", "--others", "--ignored", "--exclude-standard", "--"}, paths...)...); ignored != "" {
		t.Errorf("git ignores these:\n%s", ignored)
	}
}

func TestAnInstalledAndAReleasedBinaryEachWorkInAnEmptyFolder(t *testing.T) {
	bin, out := t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	run(t, clone, "go", "install", "-ldflags=-s -w", "./cmd/tenon")
	works(t, filepath.Join(bin, "tenon"))

	check(t, release{Targets: []string{runtime.GOOS + "/" + runtime.GOARCH}, Version: "v1.2.3", Out: out, Quick: true, source: clone}.build())
	folder := "tenon_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	sum := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, out, folder+".tar.gz"))), folder)
	has(t, read(t, out, "SHA256SUMS"), sum)
	run(t, out, "tar", "-xzf", folder+".tar.gz")
	has(t, read(t, out, folder, "THIRD-PARTY-LICENSES.txt"), "===== Go =====", "===== modernc.org/sqlite v", "Mozilla Public License", "react-dom")
	has(t, read(t, out, folder, "docs/cli.md"), "tenon serve")
	released := filepath.Join(out, folder, "tenon")
	has(t, run(t, out, released, "version"), "tenon v1.2.3 go")
	works(t, released)
}

func works(t *testing.T, tenon string) {
	t.Helper()
	dir := t.TempDir()
	server := exec.Command(tenon, "serve", "--addr", "127.0.0.1:0")
	server.Dir, server.Env, server.Stderr = dir, []string{"TENON_ADMIN_KEY=the key"}, os.Stderr
	printed, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	defer func() {
		check(t, server.Process.Signal(os.Interrupt))
		check(t, server.Wait())
	}()
	line, err := bufio.NewReader(printed).ReadString('\n')
	check(t, err)
	url := strings.TrimSpace(strings.TrimPrefix(line, "Tenon is serving at "))

	assets := regexp.MustCompile(`"(/assets/[^"]+)"`).FindAllStringSubmatch(fetch(t, "GET", url), -1)
	if len(assets) < 2 {
		t.Errorf("the page names only these assets: %q", assets)
	}
	for _, asset := range assets {
		fetch(t, "GET", url+asset[1])
	}
	has(t, fetch(t, "POST", url+"/api/v1/graphs/parcel-quote/play?wait=1m"), `"status":"succeeded"`, `"cents":980`)

	run(t, dir, tenon, "examples", "examples")
	has(t, run(t, dir, tenon, "run", "examples/parcel-quote.yaml", "--input", `{"kg": 1, "litres": 2}`), `"cents": 390`)
	run(t, dir, tenon, "test", "examples/repair-desk.test.yaml")
}

func TestWindowsGetsAZipWithAnExe(t *testing.T) {
	files := []file{{name: "tenon", data: []byte("MZ"), program: true}, {name: "docs/cli.md", data: []byte("text")}}
	name, packed, err := pack("tenon_v1_windows_arm64", "windows", files)
	check(t, err)
	has(t, name, "tenon_v1_windows_arm64.zip")
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	for path, want := range map[string]string{"tenon.exe": "MZ", "docs/cli.md": "text"} {
		data, err := fs.ReadFile(archive, "tenon_v1_windows_arm64/"+path)
		check(t, err)
		has(t, string(data), want)
	}
}

func TestBadNamesAreRefusedBeforeAnythingIsBuilt(t *testing.T) {
	has(t, fmt.Sprint(release{Version: "v1 -X main.other=1"}.build()), "the version")
	has(t, fmt.Sprint(release{Version: "v1", Targets: []string{"linux"}}.build()), "OS/ARCH")
}

func fetch(t *testing.T, method, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	check(t, err)
	request.Header.Set("Authorization", "Bearer the key")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer func() { check(t, response.Body.Close()) }()
	body, err := io.ReadAll(response.Body)
	if check(t, err); response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %d %s", method, url, response.StatusCode, body)
	}
	return string(body)
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, printed)
	}
	return string(printed)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.500q", part, text)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
