package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

// flakyFiles makes the database seem to be restarting for four in five of the statements that touch a file.
const flakyFiles = `CREATE SEQUENCE touches;
CREATE FUNCTION up() RETURNS bool LANGUAGE plpgsql AS $$ BEGIN
	IF nextval('touches') % 5 <> 0 THEN RAISE 'restarting' USING ERRCODE = '57P03'; END IF;
	RETURN true;
END $$;
ALTER TABLE files RENAME TO kept_files;
CREATE VIEW files AS SELECT * FROM kept_files WHERE up() WITH CHECK OPTION`

func TestAFileOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	r := newRigOn(t, store.Options{URL: storetest.Database(t), SecretKey: storetest.SecretKey})
	r.must(storetest.Exec(r.database.URL, "DO $do$ BEGIN "+flakyFiles+"; END $do$"))
	r.handle("/print", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("%PDF-1.7")) })
	run := r.run(document(`
		print: {type: http, settings: {method: POST, url: $R/print}}
		file: {type: http, settings: {method: PUT, url: $R/file, body_type: file, body: '{{ nodes.print.body }}'}}`,
		"in print", "print file"), runtime.Succeeded)
	r.wantRequests("POST /print", "PUT /file %PDF-1.7")
	if result := string(run.Nodes["print"].Result); strings.Contains(result, "body_error") {
		t.Errorf("the reply was lost: %s", result)
	}
}
