package compare

import (
	"fmt"
	"strconv"
	"strings"
)

// verdict answers the user's question in one line.
func (s *Summary) verdict() string {
	switch {
	case s.Err != nil:
		return "not read to the end: " + s.Err.Error()
	case s.checked && s.Damaged == 0:
		return "no problems"
	case s.checked:
		return counted(s.Damaged, "problem")
	case s.Against != "" && s.Damaged == 0:
		return "holds the same table as " + s.Against
	case s.Against != "":
		return fmt.Sprintf("differs from %s in %s", s.Against, counted(s.Damaged, "place"))
	case s.Footing != "":
		return s.forecast() + " (" + s.Footing + ")"
	}
	return s.forecast()
}

// forecast says what the importer would do.
func (s *Summary) forecast() string {
	if s.Damaged == 0 {
		return s.As + " would load every record right"
	}
	var parts []string
	switch silent := s.Damaged - s.Failing - s.Unknown - s.Breaches; {
	case s.Failing > 0 && silent > 0:
		parts = append(parts, fmt.Sprintf("%s would fail on %s, and silently damage %s more", s.As, counted(s.Failing, "record"), grouped(silent)))
	case s.Failing > 0:
		parts = append(parts, fmt.Sprintf("%s would fail on %s", s.As, counted(s.Failing, "record")))
	case silent > 0:
		parts = append(parts, fmt.Sprintf("%s would silently damage %s", s.As, counted(silent, "record")))
	}
	if s.Breaches > 0 {
		parts = append(parts, fmt.Sprintf("%s would be given %s that the contract refuses", s.As, counted(s.Breaches, "record")))
	}
	if s.Unknown > 0 {
		parts = append(parts, fmt.Sprintf("what %s would do with %s is not known", s.As, counted(s.Unknown, "record")))
	}
	return strings.Join(parts, "; ")
}

func (s *Summary) figures() string {
	if s.checked {
		return counted(s.Records, "record") + " read"
	}
	if s.Against == "" {
		damaged := grouped(s.Damaged-s.Unknown) + " damaged"
		if s.Unknown > 0 {
			damaged += ", " + grouped(s.Unknown) + " not known"
		}
		return fmt.Sprintf("%s read, %s, %s wrong", counted(s.Records, "record"), damaged, counted(s.DamagedCells, "cell"))
	}
	return fmt.Sprintf("%s read against %s, %s different", counted(s.Records, "record"), grouped(s.AgainstRecords), counted(s.DamagedCells, "cell"))
}

// outcome says how the user would learn of a finding.
func (s *Subject) outcome(f *Finding) string {
	switch {
	case s.Against != "":
		return s.Against + ":" + strconv.FormatInt(f.AgainstLine, 10)
	case f.Breach:
		return "breaks the contract"
	case f.Unknown:
		return "not known"
	case f.Silent:
		return "silent"
	}
	return "the load fails"
}

// combined sums up several files.
type combined struct {
	Summary
	files, damaged, unfinished int64
}

func (c *combined) add(s *Summary) {
	c.files++
	c.checked = s.checked
	if s.Damaged > 0 {
		c.damaged++
	}
	if s.Err != nil {
		c.unfinished++
	}
	c.Records += s.Records
	c.Damaged += s.Damaged
	c.DamagedCells += s.DamagedCells
	c.Failing += s.Failing
	c.Unknown += s.Unknown
	c.Breaches += s.Breaches
	for cause, n := range s.Causes {
		c.Causes[cause] += n
	}
}

func (c *combined) verdict() string {
	verdict := fmt.Sprintf("%s of %s damaged", grouped(c.damaged), counted(c.files, "file"))
	if c.checked {
		verdict = fmt.Sprintf("%s of %s with problems", grouped(c.damaged), counted(c.files, "file"))
	}
	if c.unfinished > 0 {
		verdict += fmt.Sprintf(", %s not read to the end", grouped(c.unfinished))
	}
	return verdict
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
