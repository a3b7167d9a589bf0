package column

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
)

// A Contract says what a feed must look like, so that nothing is guessed. As JSON
// it is a Data Resource of the Data Package standard: see [ReadContract].
type Contract struct {
	// Name and Path say where the contract was drawn from. The path is never opened.
	Name, Path string
	// Encoding is a name or a code page number. Empty means by BOM, else UTF-8.
	Encoding string
	// Dialect, if nil, is detected. Otherwise what it leaves open is as in RFC 4180.
	Dialect *dialect.Settings
	// NoHeader says that the first record is data.
	NoHeader bool
	// Comment begins the lines that are no part of the table.
	Comment string
	// Skip and SkipLast count the lines above and below the table.
	Skip, SkipLast int
	// NoFooter says that no line stands below the table. Otherwise a SkipLast of 0 leaves that to be detected.
	NoFooter bool

	Fields []Field
	Match  Match
	// MissingValues stand for no value. Nil means the empty string alone.
	MissingValues []string
	// PrimaryKey and each of UniqueKeys name fields whose values no two records may share.
	PrimaryKey []string
	UniqueKeys [][]string

	// Trailer is a pattern that the last line must match.
	Trailer string
	// MinRecords and MaxRecords bound the number of records.
	MinRecords, MaxRecords *int64
}

// A Match says how a header must agree with a contract's fields. All but [MatchExact] go by name.
type Match uint8

const (
	// MatchExact wants the same columns in the same order.
	MatchExact Match = iota
	// MatchEqual wants the same columns in any order.
	MatchEqual
	// MatchSubset lets the file have more columns.
	MatchSubset
	// MatchSuperset lets the file have fewer columns.
	MatchSuperset
	// MatchPartial wants at least one of the columns.
	MatchPartial
)

var matchNames = []string{"exact", "equal", "subset", "superset", "partial"}

func (m Match) String() string { return matchNames[m] }

// A ContractError says what is wrong with a contract.
type ContractError struct {
	// Line and Column count from 1. They are 0 if the contract was not read from JSON.
	Line, Column int
	// Path names the property, as in "fields[2].constraints.minimum". It may be empty.
	Path    string
	Problem string
}

func (e *ContractError) Error() string {
	text := e.Problem
	if e.Path != "" {
		text = e.Path + ": " + text
	}
	if e.Line > 0 {
		return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, text)
	}
	return text
}

func faultAt(path, format string, args ...any) *ContractError {
	return &ContractError{Path: path, Problem: fmt.Sprintf(format, args...)}
}

// FoldName returns what names are compared by: they match apart from letter case and outer blanks.
func FoldName(name string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(name))) }

// mostKeys bounds the sets that a reader keeps.
const mostKeys = 1000

// Columns returns a column for each field, or a [*ContractError].
func (c *Contract) Columns() ([]Column, error) {
	if len(c.Fields) == 0 {
		return nil, faultAt("fields", "a contract needs at least one field")
	}
	if c.Match > MatchPartial {
		return nil, faultAt("fieldsMatch", "is not one of %s", strings.Join(matchNames, ", "))
	}
	keys := len(c.UniqueKeys)
	for _, f := range c.Fields {
		if f.Unique {
			keys++
		}
	}
	if keys > mostKeys {
		return nil, faultAt("fields", "there are %d unique fields and keys, and the limit is %d", keys, mostKeys)
	}
	columns, indexes := make([]Column, len(c.Fields)), make(map[string]int, len(c.Fields))
	for i, f := range c.Fields {
		var fault *ContractError
		if columns[i], fault = f.column(c.MissingValues); fault != nil {
			fault.Path = fmt.Sprintf("fields[%d].%s", i, fault.Path)
			return nil, fault
		}
		// The standard tolerates a repeated name, but no key or header can then refer to it.
		if _, taken := indexes[FoldName(f.Name)]; taken {
			if indexes[FoldName(f.Name)] = -1; c.Match != MatchExact {
				return nil, faultAt(fmt.Sprintf("fields[%d].name", i), "two fields are named %q, so they cannot be matched by name", f.Name)
			}
			continue
		}
		indexes[FoldName(f.Name)] = i
	}
	for i, key := range slices.Concat([][]string{c.PrimaryKey}, c.UniqueKeys) {
		path := "primaryKey"
		if i > 0 {
			if path = fmt.Sprintf("uniqueKeys[%d]", i-1); len(key) == 0 {
				return nil, faultAt(path, "names no field")
			}
		}
		for _, name := range key {
			switch at, found := indexes[FoldName(name)]; {
			case !found:
				return nil, faultAt(path, "there is no field %q", name)
			case at < 0:
				return nil, faultAt(path, "two fields are named %q", name)
			case i == 0:
				columns[at].Nullable = false
			}
		}
	}
	budget := tableBudget
	for i := range columns {
		columns[i].findShortcuts(&budget)
	}
	return columns, nil
}
