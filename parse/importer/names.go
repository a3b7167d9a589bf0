package importer

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// nameRules say which names an importer takes for a column or a table.
type nameRules struct {
	// quotes are the opening and the closing quote. A closing one is doubled inside a name.
	quotes  string
	longest column.Length
	// illegal lists the characters that not even quotes protect. If legal is set, it must pass each character too.
	illegal string
	legal   func(rune) bool
	// reserved lists the names that are taken, in lower case, as patterns of [path.Match].
	reserved []string
	// adjust, if set, deals with what is illegal only in some places.
	adjust func(name string) string
}

func (r *nameRules) quote(name string) string {
	if r.quotes == "" {
		return name
	}
	closing := r.quotes[1:]
	return r.quotes[:1] + strings.ReplaceAll(name, closing, closing+closing) + closing
}

// isWordCharacter is for the importers that take only ASCII letters, digits and underscores.
func isWordCharacter(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_')
}

// respell returns the nearest name that the importer takes, with a suffix. It is empty for a blank name.
func (r *nameRules) respell(name, suffix string) string {
	name = strings.Map(func(c rune) rune {
		switch {
		case c == utf8.RuneError, strings.ContainsRune(r.illegal, c), r.legal != nil && !r.legal(c):
			return '_'
		case unicode.IsSpace(c) && !isPrintable(string(c)), c == '\t':
			return ' '
		case !isPrintable(string(c)):
			return '_'
		}
		return c
	}, strings.TrimSpace(strings.ReplaceAll(name, "\r\n", "\n")))
	if name == "" {
		return ""
	}
	if r.adjust != nil {
		name = r.adjust(name)
	}
	// To path.Match a slash is special.
	if lower := strings.ReplaceAll(strings.ToLower(name), "/", "_"); slices.ContainsFunc(r.reserved, func(pattern string) bool {
		taken, _ := path.Match(pattern, lower)
		return taken
	}) {
		name = "_" + name
	}
	return shorten(name, suffix, r.longest)
}

func isPrintable(text string) bool { return record.Printable(text) == text }

// shorten cuts out the middle, since long names often differ only at their ends.
func shorten(name, suffix string, limit column.Length) string {
	if limit.Holds([]byte(name + suffix)) {
		return name + suffix
	}
	head := strings.ToValidUTF8(name[:column.Length{Size: limit.Size / 2, Unit: limit.Unit}.Keeps([]byte(name))], "") + "_"
	tail := name[max(len(head), len(name)-limit.Size*utf8.UTFMax):]
	for tail != "" && (!utf8.RuneStart(tail[0]) || !limit.Holds([]byte(head+tail+suffix))) {
		tail = tail[1:]
	}
	return head + tail + suffix
}

// A nameSet holds names as a database that ignores letter case compares them.
type nameSet map[string]bool

func (s nameSet) add(name string) (added bool) {
	key := strings.ToLower(strings.ToUpper(name))
	added, s[key] = !s[key], true
	return added
}

// unused respells a name, and numbers it from first if it is taken.
func (r *nameRules) unused(name string, taken nameSet, first int) string {
	free := r.respell(name, "")
	for n := first; !taken.add(free); n++ {
		free = r.respell(name, fmt.Sprint("_", n))
	}
	return free
}

// columnNames returns count distinct names that the importer takes. Those that need no change keep their names.
func (r *nameRules) columnNames(given []string, count int) (names []string, changes []record.Hint) {
	names, taken := make([]string, count), nameSet{}
	given = append(slices.Clone(given), make([]string, max(0, count-len(given)))...)
	for i, name := range given[:count] {
		if name != "" && r.respell(name, "") == name && taken.add(name) {
			names[i] = name
		}
	}
	for i, name := range given[:count] {
		if names[i] == "" {
			names[i] = r.unused(cmp.Or(strings.TrimSpace(name), fmt.Sprint("Field", i+1)), taken, i+1)
			changes = append(changes, record.Hintf("column %d, %q, is loaded as %q", i+1, name, names[i]))
		}
	}
	return names, changes
}

// tableFor names a table after a file, in a way that needs no quotes in a query.
func tableFor(file string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(file), "."), ".")
	name := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return '_'
	}, stem)
	return cmp.Or(strings.Trim(name, "_"), "data")
}
