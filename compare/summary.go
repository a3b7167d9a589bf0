package compare

import (
	"cmp"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// A Subject says what is compared.
type Subject struct {
	// File names the file that gives the expected values.
	File string
	// As names the importer, or Against the other file.
	As, Against string
	// Key, if set, is the column whose value names each damaged record.
	Key string
	// Spell, if set, words the options that a report names. Command, if set, words a fix; without it a report shows none.
	Spell   func(record.Setting) string
	Command func(*Fix) string
}

// words returns hints as a report shows them.
func (s *Subject) words(hints ...record.Hint) (text []string) {
	spell := s.Spell
	if spell == nil {
		spell = record.Setting.String
	}
	for _, hint := range hints {
		text = append(text, hint.Text(spell))
	}
	return text
}

// A Column totals the damage in one column.
type Column struct {
	Name string
	// Caused counts the records that it damaged, and Damaged its own wrong cells.
	Caused, Damaged int64
	// If the importer's column is too narrow, Width is what it holds and WidthNeeded what the longest value needs.
	Width, WidthNeeded int
}

// A Summary is the outcome of one comparison.
type Summary struct {
	Subject
	// Records leaves out headers. Damaged counts records, and DamagedCells their wrong cells.
	// After [Check], Damaged counts problems.
	Records, Damaged, DamagedCells int64
	// Failing counts the damaged records that the importer would fail on.
	Failing int64
	// Unknown counts those of the damaged records whose fate no source tells. They may load rightly.
	Unknown int64
	// Breaches counts those that break the contract.
	Breaches int64
	// Footing says what the importer's model rests on.
	Footing string
	// Causes counts damaged records, and is indexed by [Cause].
	Causes  [causeCount]int64
	Columns []Column
	// AgainstRecords counts the records of the other file.
	AgainstRecords int64
	// Notes mention what was assumed or left out.
	Notes []record.Hint
	// Fix is how to rewrite a file that would not load rightly, if that can be done.
	Fix *Fix
	// Err is why the comparison stopped before the end of the file, and AgainstFailed says that it arose in the other file.
	Err           error
	AgainstFailed bool

	// checked marks the outcome of [Check].
	checked bool
}

// fix returns the command and the caveats that a report shows, if any.
func (s *Summary) fix() (command string, caveats []string) {
	if s.Fix == nil || s.Command == nil {
		return "", nil
	}
	return s.Command(s.Fix), s.words(s.Fix.Caveats...)
}

// foundCauses lists the causes that occur, the commonest first.
func (s *Summary) foundCauses() []Cause {
	var found []Cause
	for cause := range causeCount {
		if s.Causes[cause] > 0 {
			found = append(found, cause)
		}
	}
	slices.SortStableFunc(found, func(a, b Cause) int { return cmp.Compare(s.Causes[b], s.Causes[a]) })
	return found
}

// worstColumns lists at most limit of the columns with any damage, in the
// file's order, and counts those left out. Causing columns come before others.
func (s *Summary) worstColumns(limit int) (worst []int, more int) {
	for i, column := range s.Columns {
		if column.Caused+column.Damaged > 0 {
			worst = append(worst, i)
		}
	}
	slices.SortStableFunc(worst, func(i, j int) int {
		a, b := s.Columns[i], s.Columns[j]
		return cmp.Or(cmp.Compare(b.Caused, a.Caused), cmp.Compare(b.Damaged, a.Damaged))
	})
	more = max(0, len(worst)-limit)
	worst = worst[:len(worst)-more]
	slices.Sort(worst)
	return worst, more
}

func (s *Summary) overflows() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.WidthNeeded > 0 })
}
