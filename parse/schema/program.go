package schema

import (
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

type opcode uint8

const (
	opOpen       opcode = iota // begin the record, and match its tag
	opClose                    // end the record
	opField                    // take a delimited field
	opPositional               // take positional fields
	opLacking                  // supply an empty field
	opSeparator                // match the delimiter before the child
	opTerminator               // match the delimiter after the child
	opRepeater                 // match the repeating delimiter, except in the loop's first turn
	opGap                      // pass the token, if it is there
	opMore                     // fail at the end of the file
	opTable                    // stop, so that whole lines can be taken in bulk
	opTry                      // go on, and if that fails go to the target
	opOptional                 // opTry, but go straight to the target if only blank lines are left
	opProbe                    // go to the target to match a tag of some size, and if that fails go on
	opReset                    // begin a loop
	opLoop                     // begin a turn: go to the target if it is required, or to the exit if none is left
	opJump                     // go to the target
	opHead                     // note that a turn of a unit may begin
	opPast                     // note that the loop of a unit has ended
	opEnd                      // match the end of the file
)

type instruction struct {
	op           opcode
	node         *node
	token        *token
	target, exit int
	// loop is the innermost loop around the instruction, or -1.
	loop int
	// size is the positions of a run's fields, or the shortest tag that a probe accepts.
	size   int
	fields []*node
	table  *table
}

type loop struct{ min, max, outer int }

// A program matches a whole file.
type program struct {
	code  []instruction
	loops []loop
	body  *node
	// marks holds the first byte of everything that can end or alter a field.
	marks scan.Set
	// lookahead is how much text must follow a byte before its meaning is certain.
	lookahead int
	// lookback is how many events can be undone.
	lookback   int
	positional bool
	// tolerant, naive and validate are those of [Parts], and types has the record types of all parts.
	tolerant, naive, validate bool
	types                     []*record.Type
	onDeparture               func()

	// boundary ends a line of the body. The rest is set only for rejects: messages is the loop
	// of the messages, if there may be several, and leads are the records that can only begin one.
	boundary       *token
	messages       *unit
	leads          []*node
	hasRecordUnits bool
	// tagged lists the records of the body that have a tag.
	tagged []*node
}
