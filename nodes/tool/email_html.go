package tool

import (
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"strings"

	"tenon/graph"
)

// html/template knows how to escape a value for each place in a page. What it must leave alone is
// hidden from it behind a NUL, which it lets through from no value: raw text, and the < of "<!" and "<?",
// since it would drop the conditional comments and declarations that mail for Outlook is laid out with.
const (
	hiddenRaw     = "\x00r"
	hiddenBracket = "\x00b"
)

var hideFromEscaper = strings.NewReplacer("\x00", "", "<!", hiddenBracket+"!", "<?", hiddenBracket+"?")

// refusedInHTML is what html/template writes for a value that cannot be made safe.
const refusedInHTML = "ZgotmplZ"

// inLinkPath matches a tag that is open in the path of a link, where html/template would let a value's / and ? stand.
var inLinkPath = regexp.MustCompile(`(?i)^<[a-z][^>]*\s(?:href|src|action|background)\s*=\s*["']?[^"'\s>?#]+$`)

// checkMailHTML refuses markup in which the place of a value cannot be told.
func checkMailHTML(html graph.Template) error {
	_, err := fillMailHTML(html, func(graph.Expr) (any, bool, error) { return "x", false, nil })
	return err
}

func renderMailHTML(html graph.Template, env graph.Env) (string, error) {
	return fillMailHTML(html, func(e graph.Expr) (any, bool, error) { return e.EvalRaw(env) })
}

func fillMailHTML(html graph.Template, eval func(graph.Expr) (value any, isRaw bool, err error)) (string, error) {
	var source strings.Builder
	var values, raws []string
	for _, s := range html.Segments() {
		if !s.Expr.IsSet() {
			source.WriteString(hideFromEscaper.Replace(s.Text))
			continue
		}
		value, isRaw, err := eval(s.Expr)
		if err != nil {
			return "", err
		}
		text, before := graph.AsText(value), source.String()
		switch {
		case value == nil:
			return "", nilInText(s.Expr)
		case isRaw:
			raws = append(raws, text)
			source.WriteString(hiddenRaw)
			continue
		case inLinkPath.MatchString(before[max(strings.LastIndex(before, "<"), 0):]):
			if text = url.PathEscape(text); text == "." || text == ".." {
				return "", s.Expr.Errorf("%q would lead out of its place in the link's path", text)
			}
		}
		fmt.Fprintf(&source, "{{.V%d}}", len(values))
		values = append(values, text)
	}
	page, err := escapeMailHTML(source.String(), values)
	if err != nil {
		return "", &graph.RenderError{Field: "html", Reason: err.Error()}
	}
	pieces := strings.Split(strings.ReplaceAll(page, hiddenBracket, "<"), hiddenRaw)
	for i := range len(pieces) - 1 {
		pieces[i] += raws[i]
	}
	return strings.Join(pieces, ""), nil
}

func escapeMailHTML(source string, values []string) (string, error) {
	if len(values) == 0 {
		return source, nil
	}
	data := make(map[string]string, len(values))
	for i, value := range values {
		data[fmt.Sprint("V", i)] = value
	}
	var page strings.Builder
	parsed, err := template.New("html").Parse(source)
	if err == nil {
		err = parsed.Execute(&page, data)
	}
	switch fault, isFault := errors.AsType[*template.Error](err); {
	case isFault && fault.ErrorCode == template.ErrEndContext:
		return "", errors.New("a tag, a quote, a style or a script is never closed, so its values cannot be escaped")
	case isFault:
		return "", fmt.Errorf("its values cannot be escaped: %s", fault.Description)
	case err != nil:
		return "", err
	case strings.Count(page.String(), hiddenRaw) != strings.Count(source, hiddenRaw):
		return "", errors.New("raw() cannot stand in a comment of a style or a script")
	case strings.Count(page.String(), refusedInHTML) > strings.Count(source+strings.Join(values, " "), refusedInHTML):
		return "", errors.New("a value is not safe where it stands, such as a link that is not http, https or mailto; use raw() if you trust it")
	}
	return page.String(), nil
}
