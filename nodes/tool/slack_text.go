package tool

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tenon/graph"
)

var (
	mrkdwnEscaper   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	markdownEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "[", `\[`, "]", `\]`)
	linkTarget      = regexp.MustCompile(`^(?i:https?://|mailto:)`)
	// These find the author's link that a text ends inside, before its label or its end.
	openMrkdwnLink   = regexp.MustCompile(`<[^<>|\s]*$`)
	openMarkdownLink = regexp.MustCompile(`\]\([^)\s]*$`)
	linkEscaper      = strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20", "\n", "%0A")
	parenEscaper     = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "[", "%5B", "]", "%5D", " ", "%20", "\n", "%0A")
)

// placeInMrkdwn keeps a value from opening a mention or a link, and from changing the kind of one that the author opened.
func placeInMrkdwn(before string, e graph.Expr, value any) (string, error) {
	switch text := graph.AsText(value); {
	case value == nil:
		return "", nilInText(e)
	case strings.HasSuffix(before, "<") && !linkTarget.MatchString(text):
		return "", e.Errorf("after < it must give a link's address, and gave %.80q; for the character itself, write &lt;", text)
	case openMrkdwnLink.MatchString(before):
		return linkEscaper.Replace(text), nil
	default:
		return mrkdwnEscaper.Replace(text), nil
	}
}

func placeInMarkdown(before string, e graph.Expr, value any) (string, error) {
	switch {
	case value == nil || openMrkdwnLink.MatchString(before):
		return placeInMrkdwn(before, e, value)
	case openMarkdownLink.MatchString(before):
		return parenEscaper.Replace(graph.AsText(value)), nil
	}
	return markdownEscaper.Replace(graph.AsText(value)), nil
}

// blockMarkup has the types of object whose text Slack parses. It shows every other text as it is.
var blockMarkup = map[string]func(string, graph.Expr, any) (string, error){"mrkdwn": placeInMrkdwn, "markdown": placeInMarkdown}

// blockMentions are the elements of rich text that notify people, or link to a channel.
var blockMentions = []string{"broadcast", "user", "usergroup", "channel"}

func renderBlocks(written graph.Value, env graph.Env) ([]any, error) {
	rendered, err := written.Render(env)
	if err != nil {
		return nil, err
	}
	blocks, isList := rendered.([]any)
	if !isList && rendered != nil {
		return nil, &graph.RenderError{Field: "blocks", Reason: fmt.Sprintf("it must give a list, and gave %.80s", graph.JSON(rendered))}
	}
	return blocks, escapeBlocks(written, rendered, env)
}

// escapeBlocks changes what was rendered in place. Where written is unset, all of it came from data.
func escapeBlocks(written graph.Value, rendered any, env graph.Env) error {
	if written.IsRaw(env) {
		return nil
	}
	switch rendered := rendered.(type) {
	case []any:
		items, isWritten := written.Items()
		if !isWritten {
			items = make([]graph.Value, len(rendered))
		}
		for i, item := range rendered {
			if err := escapeBlocks(items[i], item, env); err != nil {
				return err
			}
		}
	case map[string]any:
		fields, _ := written.Fields()
		for _, key := range slices.Sorted(maps.Keys(rendered)) {
			if err := escapeBlocks(fields[key], rendered[key], env); err != nil {
				return err
			}
		}
		return escapeBlockObject(fields, rendered, env)
	}
	return nil
}

// escapeBlockObject escapes an object's own text. Its written fields are nil if it came from data.
func escapeBlockObject(written graph.Fields, object map[string]any, env graph.Env) (err error) {
	kind, _ := object["type"].(string)
	chosen := written != nil && (written["type"].Template().IsLiteral() || written["type"].IsRaw(env))
	if !chosen && slices.Contains(blockMentions, kind) || written == nil && hasURL(object) {
		return &graph.RenderError{Field: "blocks", Reason: fmt.Sprintf("a value would make a mention or a link, of the type %.40q; write that element in blocks, or wrap the value in raw()", kind)}
	}
	place := blockMarkup[kind]
	if place == nil || object["text"] == nil {
		return nil
	}
	if kind == "mrkdwn" && !written["verbatim"].IsSet() {
		object["verbatim"] = true // Otherwise Slack makes mentions of words such as @here, and links of URLs.
	}
	if template := written["text"].Template(); template.IsSet() {
		object["text"], err = template.Fill(env, place)
	} else {
		object["text"], err = place("", graph.Expr{}, object["text"])
	}
	return err
}

// hasURL also finds an address that Slack itself fetches, such as an image_url.
func hasURL(object map[string]any) bool {
	for key, value := range object {
		if value != nil && (key == "url" || strings.HasSuffix(key, "_url")) {
			return true
		}
	}
	return false
}
