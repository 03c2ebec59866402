package tool

import (
	"encoding/xml"
	"net/url"
	"regexp"
	"strings"

	"tenon/graph"
)

// placeIn returns how values go into a text of this type, so that none can change its structure.
func placeIn(contentType string) func(before string, e graph.Expr, value any) (string, error) {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return func(before string, e graph.Expr, value any) (string, error) {
		switch text := graph.AsText(value); {
		case value == nil:
			return "", nilInText(e)
		case strings.Contains(mediaType, "xml"), strings.Contains(mediaType, "html"):
			return placeInXML(before, e, text)
		case strings.Contains(mediaType, "json"):
			return placeInJSON(before, value), nil
		case strings.Contains(mediaType, "urlencoded"):
			return url.QueryEscape(text), nil
		default:
			return text, nil
		}
	}
}

func nilInText(e graph.Expr) error {
	return e.Errorf("it is nil, which has no place in text; use ?? for a default")
}

// xmlConstructs matches each CDATA section, comment and tag. Its groups are those of one that the
// text ends inside: a CDATA section, a comment, an attribute's value, or elsewhere in a tag.
var xmlConstructs = regexp.MustCompile(`(?s)<!\[CDATA\[.*?\]\]>|(<!\[CDATA\[.*)|<!--.*?-->|(<!--.*)|<(?:"[^"]*"|'[^']*'|[^"'>])*(?:>|("[^"]*|'[^']*)$|($))`)

func placeInXML(before string, e graph.Expr, text string) (string, error) {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	constructs := xmlConstructs.FindAllStringSubmatchIndex(before, -1)
	if constructs == nil {
		return "", e.Errorf("it stands before the first element; to send a value as markup, wrap it in raw()")
	}
	const cdata, comment, tag = 1, 2, 4
	inside := func(group int) bool { return constructs[len(constructs)-1][2*group] >= 0 }
	switch {
	case inside(comment), inside(tag):
		return "", e.Errorf("a value can stand in an element's text or an attribute's quotes; anywhere else, wrap it in raw()")
	case !inside(cdata):
		return escaped.String(), nil
	case strings.ContainsAny(text, "]>"): // It could end the section, alone or with what stands beside it.
		return "]]>" + escaped.String() + "<![CDATA[", nil
	}
	return text, nil
}

var jsonEscape = regexp.MustCompile(`\\.`)

// placeInJSON gives a value as part of a string if one is open, and otherwise as a whole JSON value.
func placeInJSON(before string, value any) string {
	if strings.Count(jsonEscape.ReplaceAllString(before, ""), `"`)%2 == 0 {
		return string(graph.JSON(value))
	}
	quoted := graph.JSON(graph.AsText(value))
	return string(quoted[1 : len(quoted)-1])
}
