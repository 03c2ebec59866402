package builtin_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
)

const longestHelp = 160

func TestEverySettingExplainsItself(t *testing.T) {
	for _, nodeType := range builtin.Registry().Types() {
		checkForm(t, nodeType.Name, nodeType.Form())
		for _, field := range nodeType.Fields {
			if !strings.Contains(nodeType.Yields, "`"+field+"`") {
				t.Errorf("%s offers the field %s, which its result's description lacks", nodeType.Name, field)
			}
		}
	}
}

func checkForm(t *testing.T, path string, form *graph.Form) {
	if form.Titles != nil && len(form.Titles) != len(form.Enum) {
		t.Errorf("%s has %d titles for %d choices", path, len(form.Titles), len(form.Enum))
	}
	if form.Items != nil {
		checkForm(t, path+"[]", form.Items)
	}
	connectionTypes := graph.FormOf(new(nodes.Connection)).Properties["type"].Enum
	for name, setting := range form.Properties {
		path, required := path+"."+name, slices.Contains(form.Required, name)
		if length := utf8.RuneCountInString(setting.Description); length == 0 || length > longestHelp {
			t.Errorf("%s needs help of 1 to %d characters, and has %d", path, longestHelp, length)
		}
		if !required && (setting.Default == nil) == (setting.Unset == "") {
			t.Errorf("%s is optional, so it needs either a default or an unset tag", path)
		}
		if required && (setting.Use != "" || setting.If != nil) {
			t.Errorf("%s is required, so it must not be hidden", path)
		}
		if setting.Kind == "connection" && !slices.Contains(connectionTypes, setting.Connection) {
			t.Errorf("%s does not say which type of connection it takes", path)
		}
		if setting.If != nil && form.Properties[setting.If.Setting] != nil {
			for _, value := range setting.If.Is {
				if !slices.Contains(form.Properties[setting.If.Setting].Enum, value) {
					t.Errorf("%s waits for %s to be %s, which it cannot be", path, setting.If.Setting, value)
				}
			}
		}
		checkForm(t, path, setting)
	}
}
