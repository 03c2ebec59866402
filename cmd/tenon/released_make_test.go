//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store/storetest"
)

var (
	writtenBy = flag.String("written-by", "", "a released tenon, whose data is added to testdata/released")
	keptAs    = flag.String("kept-as", "", "the new folder of testdata/released to keep it in")
)

// keepRelease has a released binary write a database of each kind.
func keepRelease(t *testing.T, dir string) {
	check(t, os.Mkdir(dir, 0o777)) // What is kept is never made again.
	for _, kind := range []string{"sqlite", "postgres"} {
		t.Run(kind, func(t *testing.T) {
			o := releasedOutside(t)
			o.program = *writtenBy
			o.env = []string{"TENON_CONNECTIONS="}
			var database string
			if kind == "postgres" {
				database = storetest.Database(t)
				o.env = append(o.env, "TENON_DATABASE="+database, "TENON_SECRET_KEY="+storetest.SecretKey)
			}
			s := o.serve()
			kept := s.fillForRelease()
			s.signal(syscall.SIGTERM)
			s.exits(0)
			keepPacked(t, filepath.Join(dir, kind+".json.gz"), graph.JSON(kept))
			if kind == "sqlite" {
				keepPacked(t, filepath.Join(dir, "tenon.db.gz"), contents(t, o.dir, "tenon-data/tenon.db"))
				keepPacked(t, filepath.Join(dir, "secret.key.gz"), contents(t, o.dir, "tenon-data/secret.key"))
				return
			}
			keepPacked(t, filepath.Join(dir, "postgres.sql.gz"), dump(t, database))
		})
	}
}

// dump is pg_dump's account of a database, as plain SQL.
func dump(t *testing.T, database string) []byte {
	program, err := exec.LookPath("pg_dump")
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_dump"); err != nil && len(debian) > 0 {
		program = debian[len(debian)-1]
	}
	text, err := exec.Command(program, "--inserts", "--no-owner", database).Output()
	check(t, err)
	return regexp.MustCompile(`(?m)^\\.*\n`).ReplaceAll(text, nil) // Those lines are for psql.
}

func keepPacked(t *testing.T, path string, data []byte) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	check(t, err)
	check(t, w.Close())
	check(t, os.WriteFile(path, packed.Bytes(), 0o666))
}

func (s server) fillForRelease() releasedData {
	token := s.expect(`/setup#(\w+)\n`)
	if status, answer := s.call("POST", "/setup", "", `{"token": "`+token+`", `+releasedAdmin+`}`); status != http.StatusOK && status != http.StatusCreated {
		s.t.Fatalf("setup: %d %s", status, answer)
	}
	for _, name := range regexp.MustCompile(`"name":"([\w-]+)"`).FindAllSubmatch(s.must("GET", "/graphs", ""), -1) {
		if example := string(name[1]); example != "parcel-quote" {
			s.call("DELETE", "/graphs/"+example, adminKey, "")
		}
	}
	kept := releasedData{Key: field(s.t, s.must("POST", "/keys", `{"name": "shop"}`), "key"), Runs: map[string]string{}, Answers: map[string]json.RawMessage{}}
	s.must("PUT", "/connections/desk", `{"type": "http", "base_url": "http://`+releasedAddr+`", "api_key": "`+releasedDeskKey+`"}`)
	s.must("PUT", "/connections/brain", `{"type": "openai_compatible", "base_url": "http://`+releasedAddr+`/v1", "api_key": "`+releasedModelKey+`"}`)

	source := string(contents(s.t, "testdata/released/office.yaml"))
	s.must("PUT", "/graphs/office", strings.Replace(source, "Second", "First", 1))
	s.must("POST", "/graphs/office/publish", "")
	s.must("PUT", "/graphs/office", source)
	s.must("PUT", "/graphs/office/fixture", string(contents(s.t, "testdata/released/office.test.yaml")))
	s.must("POST", "/graphs/office/publish", "")
	s.must("PUT", "/graphs/office", strings.Replace(source, "Second", "Unpublished", 1))
	s.must("PUT", "/graphs/office/webhook/secret", `{"secret": "`+releasedHookSecret+`"}`)
	kept.File = s.must("POST", "/files?name=bill.txt", releasedFile)

	start := func(name, input string, want runtime.Status) {
		body := `{"user": "ü-1", "conversation": "` + name + `", "input": ` + input + `}`
		kept.Runs[name] = s.run("POST", "/graphs/office/runs?wait=1m", body, want).ID
	}
	start("succeeded", `{"do": "talk", "say": "text:Grüß dich.", "id": 9007199254740993, "bill": `+string(kept.File)+`}`, runtime.Succeeded)
	start("failed", `{"do": "send", "how": "refuse"}`, runtime.Failed)
	start("in doubt", `{"do": "send", "how": "break"}`, runtime.Waiting)
	start("approval", `{"do": "ask"}`, runtime.Waiting)
	kept.Runs["play"] = s.run("POST", "/graphs/parcel-quote/play?wait=1m", "", runtime.Succeeded).ID

	data := graph.JSON(map[string]any{"file": "rows.jsonl", "data": []byte(`{"kg": 1, "litres": 2}` + "\n"), "draft": true})
	eval := "/graphs/parcel-quote/evals/" + field(s.t, s.must("POST", "/graphs/parcel-quote/evals", string(data)), "id")
	eventually(s.t, "the eval's end", func() bool { return field(s.t, s.must("GET", eval, ""), "status") == "finished" })

	paths := []string{
		"/keys", "/connections", "/graphs/office", "/graphs/office/versions", "/graphs/office/versions/1", "/graphs/office/cases",
		"/graphs/office/webhook", "/graphs/office/memory", "/graphs/parcel-quote/cases", eval, eval + "/rows",
	}
	for _, id := range kept.Runs {
		paths = append(paths, "/runs/"+id, "/runs/"+id+"/events?after=0")
	}
	for _, path := range paths {
		kept.Answers[path] = s.must("GET", path, "")
	}

	// These two go on by themselves, so they come last.
	start("sleeping", `{"do": "sleep"}`, runtime.Waiting)
	s.must("PUT", "/graphs/clock", everySecond)
	s.must("POST", "/graphs/clock/publish", "")
	return kept
}
