package repair

import "math/bits"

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
