package main

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tenon/graph"
)

// Text needs no quotes if it is unquoted's and not misread's. The YAML library's own writer would escape every emoji.
var (
	unquoted = regexp.MustCompile(`^\pL([\pL\pN_ .,:;/?=&@'!()-]*[\pL\pN_./?'!)])?$`)
	misread  = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off)$|: `)
)

// readableYAML writes a document as a person would.
func readableYAML(document *graph.Tree) []byte {
	text := []byte(strings.TrimSpace(yamlBlock(document, "\n")) + "\n")
	if again, _ := graph.Parse(text); again == nil || !bytes.Equal(again.JSON(), document.JSON()) {
		return []byte(indented(document.JSON(), "") + "\n") // JSON is YAML too, and loses nothing.
	}
	return text
}

// yamlBlock writes what follows a colon or a dash. below starts each of its further lines.
func yamlBlock(t *graph.Tree, below string) string {
	if line, fits := yamlLine(t); fits {
		return " " + line
	}
	var b strings.Builder
	if text, isText := t.Scalar.(string); isText {
		text, endsLine := strings.CutSuffix(text, "\n")
		if b.WriteString(" |"); !endsLine {
			b.WriteString("-")
		}
		for line := range strings.SplitSeq(text, "\n") {
			if line == "" {
				b.WriteString("\n")
			} else {
				b.WriteString(below + line)
			}
		}
	}
	for _, item := range t.Items {
		written := yamlBlock(item, below+"  ")
		if first, spread := strings.CutPrefix(written, below+"  "); spread {
			written = " " + first
		}
		b.WriteString(below + "-" + written)
	}
	for _, key := range t.Keys {
		b.WriteString(below + yamlText(key) + ":" + yamlBlock(t.Get(key), below+"  "))
	}
	return b.String()
}

// yamlLine writes a value on one line if it reads well there, as an edge or a position does.
func yamlLine(t *graph.Tree) (line string, fits bool) {
	if text, isText := t.Scalar.(string); isText {
		odd := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) })
		return yamlText(text), odd || !strings.Contains(text, "\n") || strings.TrimSpace(text) != strings.TrimSuffix(text, "\n") || text == "\n"
	}
	if len(t.Items)+len(t.Keys) == 0 {
		return string(t.JSON()), true
	}
	var parts []string
	for i, child := range slices.Concat(t.Items, fieldsOf(t)) {
		part, fits := yamlLine(child)
		if !fits || child.Kind != graph.Scalar || strings.ContainsAny(part, `,:?"`) {
			return "", false
		}
		if t.Kind == graph.Object {
			part = yamlText(t.Keys[i]) + ": " + part
		}
		parts = append(parts, part)
	}
	if line = "[" + strings.Join(parts, ", ") + "]"; t.Kind == graph.Object {
		line = "{" + strings.Join(parts, ", ") + "}"
	}
	return line, len(line) <= 70 && !strings.ContainsAny(strings.Join(t.Keys, ""), ",:?")
}

// withTextBlocks rewrites as a block each text of several lines, such as a prompt, that was just put in a file in quotes.
func withTextBlocks(file []byte, added *graph.Tree) []byte {
	if added == nil {
		return file
	}
	for _, child := range slices.Concat(added.Items, fieldsOf(added)) {
		file = withTextBlocks(file, child)
	}
	quoted, fits := yamlLine(added)
	at := bytes.Index(file, []byte(": "+quoted))
	if fits || added.Kind != graph.Scalar || at < 0 {
		return file
	}
	lead := file[bytes.LastIndexByte(file[:at], '\n')+1 : at]
	block := yamlBlock(added, "\n  "+strings.Repeat(" ", len(lead)-len(bytes.TrimLeft(lead, " -"))))
	if bytes.Contains(file, []byte("\r\n")) {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	rewritten := slices.Concat(file[:at+1], []byte(block), file[at+len(": "+quoted):])
	before, _ := graph.Parse(file)
	if after, _ := graph.Parse(rewritten); after == nil || !sameValue(before, after) { // It stood in brackets, or before a comment.
		return file
	}
	return rewritten
}

func fieldsOf(t *graph.Tree) (fields []*graph.Tree) {
	for _, key := range t.Keys {
		fields = append(fields, t.Get(key))
	}
	return fields
}

func yamlText(text string) string {
	if unquoted.MatchString(text) && !misread.MatchString(text) {
		return text
	}
	return strconv.Quote(text) // YAML has each of Go's escapes.
}
