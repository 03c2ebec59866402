package tool

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// maxXMLDepth keeps a document's data, in which an element may be a list and an object, within a run's 500 levels.
const maxXMLDepth = 200

// xmlRoot parses text that is UTF-8 by now, whatever it declares. It expands no entity that a DTD defines.
func xmlRoot(text string, settings etree.ReadSettings) (*etree.Element, error) {
	document := etree.NewDocument()
	document.ReadSettings = settings
	document.ReadSettings.MaxDepth = maxXMLDepth
	switch err := document.ReadFromString(text); {
	case errors.Is(err, etree.ErrMaxDepth):
		return nil, fmt.Errorf("its elements are nested more than %d deep", maxXMLDepth)
	case errors.Is(err, etree.ErrXML):
		return nil, errors.New("an element is not closed")
	case err != nil:
		return nil, err
	case len(document.ChildElements()) != 1:
		return nil, errors.New("it must have one root element")
	}
	return document.Root(), nil
}

// xmlData gives a document as an object with its root's name. The elements named in lists are always lists.
func xmlData(text string, lists []string) (any, error) {
	root, err := xmlRoot(text, etree.ReadSettings{})
	if err != nil {
		return nil, fmt.Errorf("the reply is not XML: %w", err)
	}
	return map[string]any{root.FullTag(): elementData(root, lists)}, nil
}

// elementData gives text for an element that has only that, and otherwise an object of its @attributes, children and #text.
func elementData(element *etree.Element, lists []string) any {
	object := map[string]any{}
	for _, attribute := range element.Attr {
		if attribute.Space != "xmlns" && attribute.FullKey() != "xmlns" {
			object["@"+attribute.FullKey()] = attribute.Value
		}
	}
	text, children := ownText(element), element.ChildElements()
	if text != "" && len(children) > 0 { // Prose with markup in it would lose its order as an object.
		text, children = innerXML(element), nil
	}
	named := map[string][]any{}
	for _, child := range children {
		named[child.FullTag()] = append(named[child.FullTag()], elementData(child, lists))
	}
	for name, values := range named {
		if object[name] = values; len(values) == 1 && !slices.Contains(lists, name) {
			object[name] = values[0]
		}
	}
	if len(object) == 0 {
		return text
	}
	if text != "" {
		object["#text"] = text
	}
	return object
}

// ownText joins the text that stands directly in an element, which may be nil.
func ownText(element *etree.Element) string {
	if element == nil {
		return ""
	}
	var b strings.Builder
	for _, token := range element.Child {
		if data, ok := token.(*etree.CharData); ok {
			b.WriteString(data.Data)
		}
	}
	return strings.TrimSpace(b.String())
}

func innerXML(element *etree.Element) string {
	var b strings.Builder
	for _, token := range element.Child {
		token.WriteTo(&b, &etree.WriteSettings{CanonicalText: true})
	}
	return strings.TrimSpace(b.String())
}
