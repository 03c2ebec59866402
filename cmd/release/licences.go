package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^([\w-]*licen[cs]e|copying|notice|patents)([.-][\w.-]*)?$`)

// licences gathers those of Go, of every module that is linked for a target, and of the canvas's libraries.
func (r release) licences(env []string) ([]byte, error) {
	listed, err := r.output(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", "./cmd/tenon")
	if err != nil {
		return nil, err
	}
	goRoot, err := r.output(env, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"Go": strings.TrimSpace(goRoot)}
	for line := range strings.Lines(listed) {
		if module, folder, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			folders[module] = folder
		}
	}
	var all bytes.Buffer
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		text, err := licencesIn(folders[module])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
		fmt.Fprintf(&all, "===== %s =====\n\n%s", module, text)
	}
	canvas, err := os.ReadFile(filepath.Join(r.source, "web/ui/dist/licenses.txt"))
	fmt.Fprintf(&all, "===== The canvas =====\n\n%s", canvas)
	return all.Bytes(), err
}

func licencesIn(folder string) (text []byte, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !licenceFile.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "%s\n\n", bytes.TrimSpace(data))
	}
	if text == nil {
		return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", folder)
	}
	return text, nil
}
