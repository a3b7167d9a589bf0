package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/record"
)

// flagName names an option's flag. Each flag has its option's name, as --skip-last has SkipLast's.
func flagName(option record.Option) string {
	name := ""
	for i, r := range option {
		if i > 0 && unicode.IsUpper(r) {
			name += "-"
		}
		name += string(unicode.ToLower(r))
	}
	return name
}

// flagOf spells a setting as a flag.
func flagOf(s record.Setting) string {
	switch {
	case s == record.OptHeader.To("false"):
		return "--no-header"
	case s == record.OptRepair.To("schema"):
		return "normalize --schema or parse --repair"
	case s.Option == record.OptRepair:
		return "flatiron normalize or parse --repair"
	}
	return strings.TrimSpace("--" + flagName(s.Option) + " " + s.Value)
}

// isGiven reports whether the command line already has a setting. A flag that takes a value
// and is named without one never counts, since a hint such as "raise --max-record" asks for another.
func isGiven(c *cli.Context, s record.Setting) bool {
	name := flagName(s.Option)
	switch {
	case s == record.OptHeader.To("false"):
		return c.Bool("no-header")
	case c.Value(name) == true:
		return true
	case slices.Contains([]string{"FILE", "DIR", "NAME"}, s.Value):
		return c.IsSet(name)
	}
	return s.Value != "" && slices.ContainsFunc(givenValues(c, name), func(value string) bool {
		return canonicalValue(name, value) == canonicalValue(name, s.Value)
	})
}
