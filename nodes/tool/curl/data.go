package curl

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

var formModifier = regexp.MustCompile(`(?s);\s*(?:type|filename|headers|encoder)=.*`)

// localFile returns the expression that stands for a file, which cannot be read from here.
func (r *request) localFile(path string) string {
	expression := "{{ input.file }}"
	if r.files++; r.files > 1 {
		expression = fmt.Sprintf("{{ input.file%d }}", r.files)
	}
	r.note("The file %.80q was not read. %s stands in its place: point it at the value to send.", path, expression)
	return expression
}

func (r *request) addData(o option) {
	r.json = r.json || o.name == "json"
	switch path, isFile := strings.CutPrefix(o.value, "@"); {
	case o.name == "data-urlencode":
		r.data = append(r.data, r.urlencoded(o.value))
	case !isFile || o.name == "data-raw":
		r.data = append(r.data, o.value)
	case path != "-" || r.stdin == nil:
		r.file = r.localFile(path)
	case o.name == "data" || o.name == "data-ascii":
		r.data = append(r.data, strings.ReplaceAll(*r.stdin, "\n", ""))
	default:
		r.data = append(r.data, *r.stdin)
	}
}

// urlencoded reads content, =content, name=content or name@file.
func (r *request) urlencoded(value string) string {
	name, content, named := strings.Cut(value, "=")
	switch field, path, isFile := strings.Cut(value, "@"); {
	case named && name == "":
		return url.QueryEscape(content)
	case named:
		return name + "=" + url.QueryEscape(content)
	case isFile:
		r.note("The file %.80q was not read, so %.40q is empty: fill it in.", path, field)
		return field + "="
	}
	return url.QueryEscape(value)
}

func (r *request) addFormField(o option) error {
	name, value, ok := strings.Cut(o.value, "=")
	if !ok {
		return fmt.Errorf("--%s takes name=value", o.name)
	}
	if o.name == "form-string" {
		addField(r.form, name, literal(value))
		return nil
	}
	if formModifier.MatchString(value) {
		value = formModifier.ReplaceAllString(value, "")
		r.note("The type or filename of the field %.40q was left out. A file is sent under its own.", name)
	}
	switch {
	case strings.HasPrefix(value, "@"), strings.HasPrefix(value, "<"):
		value = r.localFile(strings.Trim(value[1:], `"`))
	case len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"':
		value = literal(strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value[1 : len(value)-1]))
	default:
		value = literal(value)
	}
	addField(r.form, name, value)
	return nil
}

// addField makes a list of a name that repeats.
func addField(fields map[string]any, name, value string) {
	switch earlier := fields[name].(type) {
	case nil:
		fields[name] = value
	case []any:
		fields[name] = append(earlier, value)
	default:
		fields[name] = []any{earlier, value}
	}
}
