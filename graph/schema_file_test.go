package graph

import (
	"strings"
	"testing"
)

func TestTypeFileIsWrittenOutWhereverASchemaStands(t *testing.T) {
	schema := MustSchema(`
type: object
properties:
  "a/b 가": &file {type: file, description: The bill.}
  many: {type: array, items: *file}
  maybe: {type: [file, "null"]}
  referred: {$ref: "#/$defs/pdf"}
  data: {const: {type: file}}
$defs:
  pdf: {type: file, properties: {type: {const: application/pdf}}}`)
	file := `{"name": "a.pdf", "type": "application/pdf", "size": 3, "digest": "` + strings.Repeat("a", 64) + `"}`
	for input, says := range map[string]string{
		`{"a/b 가": FILE, "many": [FILE], "maybe": null, "referred": FILE, "data": {"type": "file"}}`: "",
		`{"a/b 가": "a.pdf"}`:              "a/b 가: must be a file",
		`{"many": [FILE, {"name": "a"}]}`: "many.1: must be a file",
		`{"maybe": 5}`:                    "maybe: must be a file",
		`{"referred": ` + strings.Replace(file, "application/pdf", "image/png", 1) + `}`: "referred.type: value must be 'application/pdf'",
		`{"referred": ` + strings.Replace(file, "aaa", "", 1) + `}`:                      "referred.digest",
	} {
		data, _ := ParseJSON([]byte(strings.ReplaceAll(input, "FILE", file)))
		if err := schema.Check(data); (err == nil) != (says == "") || err != nil && !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", input, err, says)
		}
	}
	again, err := ParseSchema(schema.JSON())
	if want := `{"type":"object","description":"The bill.","format":"file",`; err != nil || string(again.JSON()) != string(schema.JSON()) || !strings.Contains(string(again.JSON()), want) {
		t.Errorf("read again, it is %s (%v)", again.JSON(), err)
	}
}
