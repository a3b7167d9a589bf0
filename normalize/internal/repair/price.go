package repair

import "math/bits"

// Readings are ranked by cost. A point stands for roughly halving the odds
// that an exporter wrote the text that way.
const (
	// margin is how much cheaper than every rival a reading must be.
	margin = 3
	// beam is how far behind a partial reading may fall and still be followed.
	beam = 12

	costLoosened     = 1  // a field that needs any looser pattern
	costUnpaired     = 3  // a stray qualifier that is neither one of a pair nor an inch mark
	costFalseOpener  = 3  // a qualifier that begins a field, but does not open it
	costFalseCloser  = 3  // a qualifier that could close a field, but does not
	costMergedFields = 12 // both of those, around one delimiter
	costHalfEscaped  = 4  // escapes beside strays, from an exporter not seen to escape
	costUnusedEscape = 4  // a backslash before a stray qualifier, kept as data

	costProseDelimiter = 3 // an unqualified delimiter before a space
	costTightDelimiter = 6 // any other unqualified delimiter
	costLineBreak      = 4 // an unqualified line break
	costEmptyField     = 4 // a doubled delimiter
	costPadding        = 4
	costRepeat         = 1 // more of the same in one field

	costJoinRecord = 10 // taking in a line that looks like a record
	costOrphan     = 9  // ending just before a line that cannot be a record

	costUnseen       = 4 // at most, for a trait that a column has not shown
	costLeadingBlank = 5

	// maxFieldCost ends the extension of one field.
	maxFieldCost = 48
	// maxRunOnCost bounds a field that takes a sound record into a damaged one.
	maxRunOnCost = 16
	// maxLines bounds a repaired record.
	maxLines = 256
)

// An objection is a reason never to apply a reading. Such a reading still competes:
// if it is the likeliest, the record is refused rather than read another way.
type objection uint8

const (
	noObjection objection = iota
	breaksShape
	splitsNumber
	mergesFields
	splitsValue
	joinsRecords
	endsEarlierValue
	keepsEscape
	otherTable
	cutOff
	extendsSound
	outsideTable
	dropsData
	leavesFragment
)

var objectionTexts = [...]string{
	breaksShape:      "would break a column that has held only numbers or dates",
	splitsNumber:     "has a delimiter beside digits, which may be a number or a field of its own",
	mergesFields:     "would merge what may be separate fields",
	splitsValue:      "would split what may be one qualified value",
	joinsRecords:     "would join lines that may be separate",
	endsEarlierValue: "begins with what may be the end of an earlier line's value",
	keepsEscape:      "would keep a backslash that may be an escape",
	otherTable:       "would cut down what may be a record of a wider table",
	cutOff:           "has no line end, so the file may have been cut off",
	extendsSound:     "would extend the record before, which is sound alone",
	outsideTable:     "would make a record of lines that may be outside the table",
	dropsData:        "would drop a delimiter that may be part of a value",
	leavesFragment:   "would leave out the next line, which may be the rest of a value",
}

// A price is what a reading, or a part of one, takes.
type price struct {
	cost      int
	fixes     fix
	objection objection
}

func (p price) plus(q price) price {
	if p.objection == noObjection {
		p.objection = q.objection
	}
	return price{p.cost + q.cost, p.fixes | q.fixes, p.objection}
}

// A fix is a set of things that a repair does.
type fix uint16

const (
	keptStrayQuote fix = 1 << iota
	keptEscapeChar
	readOtherEscape
	droppedBlanks
	keptDelimiter
	keptLineBreak
	addedDelimiter
	droppedEmptyField
	droppedTrailingDelimiter
	keptCR
	droppedCR
	padded
	unwrapped
	keptJSON
	// leftOpen goes with a stray qualifier that began a field, and is not reported apart.
	leftOpen
)

var fixNames = [...]string{
	"kept a stray qualifier as data",
	"kept an escape character before a closing qualifier as data",
	"read an escape of another style",
	"dropped blanks beside a qualifier",
	"kept an unqualified delimiter as data",
	"kept an unqualified line break as data",
	"added a missing delimiter beside a qualifier",
	"dropped a doubled delimiter",
	"dropped a trailing delimiter",
	"kept a stray carriage return as data",
	"dropped a carriage return beside a line end",
	"padded a short record",
	"opened a record that was qualified whole",
	"kept unqualified JSON as one value",
}

// describe names the fixes. The caller must not change the names.
func (f fix) describe() (names []string) {
	if f &^= leftOpen; bits.OnesCount16(uint16(f)) == 1 {
		// Most repairs have one, which then takes no memory.
		i := bits.TrailingZeros16(uint16(f))
		return fixNames[i : i+1 : i+1]
	}
	for i, name := range fixNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
