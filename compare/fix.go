package compare

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

// A Fix is a rewrite after which the importer loads a file rightly.
type Fix struct {
	// Reading is how to read the file. Only the function [Audit] knows it.
	Reading parse.Options
	// Importer is the one to write for, and Target what to choose in its [importer.Importer.Plan]. A spreadsheet takes a workbook.
	Importer *importer.Importer
	Target   dialect.Target
	// Rejects says that some records cannot be read or cannot be loaded, and must be set aside.
	Rejects bool
	// Caveats say what the rewrite costs, and what is left to do.
	Caveats []record.Hint
}

// A tokenSet has a bit for each of the tokens of a fixFinder.
type tokenSet uint16

// A fixFinder finds which of the tokens that would stand in the way of a rewrite occur in values.
type fixFinder struct {
	as   *importer.Importer
	file importer.File
	plan *importer.Plan
	// obstacle is why there is no plan.
	obstacle error

	tokens []string
	held   tokenSet
}

// spareDelimiters are tried in order. The last is so rare that it is not looked for.
var spareDelimiters = [...]string{"|", "\t", ";", "\x1f"}

func newFixFinder(as *importer.Importer, file importer.File) fixFinder {
	finder := fixFinder{as: as, file: file}
	plan, err := as.Plan(file, dialect.Target{})
	if err != nil {
		return fixFinder{as: as, file: file, obstacle: err}
	}
	finder.plan, finder.tokens = plan, strings.Split(plan.Target.Forbidden, "")
	switch d := plan.File.Table.Dialect; {
	case d.Escape.Char != "", d.Doubles():
	case d.Quote != "":
		finder.tokens = append(finder.tokens, d.Quote)
	default:
		if d.Newline == "\n" || d.Newline == "\r\n" || d.Newline == "\r" {
			finder.tokens = append(finder.tokens, "\r", "\n")
		}
		if d.Delimiter != "" {
			finder.tokens = append(append(finder.tokens, d.Delimiter), spareDelimiters[:len(spareDelimiters)-1]...)
		}
	}
	return finder
}

// search returns the tokens that b is the first to hold. It counts
// them in the raw text, which is far quicker than looking at each value.
func (finder *fixFinder) search(b *record.Batch) (found tokenSet) {
	for i, token := range finder.tokens {
		if finder.held&(1<<i) == 0 && b.Len() > 0 && finder.inValues(b, token) {
			found |= 1 << i
		}
	}
	return found
}

func (finder *fixFinder) inValues(b *record.Batch, token string) bool {
	structural := 0
	switch {
	case token == finder.file.Table.Dialect.Delimiter && len(b.Repairs) == 0 && !finder.file.Table.TrailingDelimiter:
		structural = b.Len() * (b.Columns - 1)
	case token == "\r" || token == "\n":
		for _, row := range b.Rows {
			for _, char := range b.Raw[row.End:row.Next] {
				if char == token[0] {
					structural++
				}
			}
		}
	case !holds(b.Raw, token):
		return false
	}
	if bytes.Count(b.Raw, []byte(token)) == structural {
		return false
	}
	for _, f := range b.Fields() {
		if holds(b.Value(f), token) {
			return true
		}
	}
	return false
}

func (finder *fixFinder) holds(token string) bool {
	i := slices.Index(finder.tokens, token)
	return i >= 0 && finder.held&(1<<i) != 0
}

// suggest returns the fix for what the audit found, or notes why there is none.
func (au *audit) suggest(rejected int64) *Fix {
	finder := &au.fixFinder
	if sheet, ok := finder.as.Sheet(); ok {
		return au.suggestWorkbook(sheet, rejected)
	}
	// A value that is too long cannot be mended only for a package, whose columns are fixed.
	misfits := au.Causes[causeConversion]
	if finder.as.Columns() != nil {
		misfits += au.Causes[causeTruncated]
	}
	if finder.obstacle == nil && au.Records > 0 && max(rejected, misfits) >= au.Records {
		finder.obstacle = errors.New("it would set every record aside")
	}
	if finder.obstacle != nil {
		au.notef("no rewrite can help, since %v", finder.obstacle)
		return nil
	}
	d, lacksCharacters := finder.plan.File.Table.Dialect, au.Causes[causeEncoding] > 0 && !finder.plan.File.Encoding.IsUTF8()
	fix := &Fix{Importer: finder.as, Rejects: rejected > 0 || misfits > 0 || finder.holds("\x00") || lacksCharacters}
	caveat := func(applies bool, format string, args ...any) {
		if applies {
			fix.Caveats = append(fix.Caveats, record.Hintf(format, args...))
		}
	}
	if finder.holds(d.Delimiter) {
		if spare := finder.spareDelimiter(); spare == "" {
			fix.Rejects = true
		} else {
			fix.Target.Delimiter = &spare
			caveat(true, "Then set the importer's delimiter to %s.", dialect.Show(spare))
		}
	}
	if finder.holds("\r") || finder.holds("\n") {
		fix.Target.LineBreaks = new(" ")
		caveat(true, "The importer cannot load a line break in a value, so this turns each into a space.")
	}
	caveat(finder.as.Columns() == nil && au.overflows(), "The long values need wider columns, which the settings that this prints will give; it refuses any that none can hold.")
	caveat(fix.Rejects, "Records that no rewrite can mend are set aside.")
	caveat(finder.holds(d.Quote), "A value holds the qualifier, so this will stop and name a free one to set the importer to.")
	caveat(au.headerGuessed, "Add %v if the first row names the columns, or %v if it is data.", record.OptHeader, record.OptHeader.To("false"))
	return fix
}

// spareDelimiter returns none for an importer that is set to its own.
func (finder *fixFinder) spareDelimiter() string {
	for _, spare := range spareDelimiters {
		if _, err := finder.as.Plan(finder.file, dialect.Target{Settings: dialect.Settings{Delimiter: &spare}}); err == nil && !finder.holds(spare) {
			return spare
		}
	}
	return ""
}
