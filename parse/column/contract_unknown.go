package column

import (
	"strings"
)

func (d *contractReader) unsupported(n *node) { d.fail(n, "this rule is not supported") }

// ruleNames are the properties that decide what a file may hold, wherever they belong.
var ruleNames = strings.Fields(`encoding dialect schema flatiron fields fieldsMatch missingValues primaryKey uniqueKeys foreignKeys
	decimalChar groupChar bareNumber trueValues falseValues categories constraints required unique minLength maxLength
	pattern enum minimum maximum exclusiveMinimum exclusiveMaximum delimiter quoteChar header trailer minRecords maxRecords`)

// otherProperty passes over a description, as the standard allows any. But it
// refuses a rule that is not enforced, or is misspelled or in the wrong place.
func (d *contractReader) otherProperty(n *node) {
	fold := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name)), "s")
	}
	switch n.key {
	case "foreignKeys":
		if !n.isArray() || len(n.children) > 0 {
			d.unsupported(n)
		}
		return
	case "hash", "bytes", "rows", "stats", "layout", "jsonSchema":
		d.unsupported(n)
	case "$schema", "type", "format", "name", "title", "description", "example", "path", "scheme":
		return
	}
	key := fold(n.key)
	for _, rule := range append([]string{"type", "format"}, ruleNames...) {
		if rule == n.key {
			d.fail(n, "this rule has no effect here, so it is in the wrong place")
		} else if name := fold(rule); name == key || len(name) > 5 && oneTypoApart(name, key) {
			d.fail(n, "is not known: did you mean %s?", rule)
		}
	}
}

// oneTypoApart reports whether a letter was added, dropped or changed, or two were swapped.
func oneTypoApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
