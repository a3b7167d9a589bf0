package importer

import "github.com/flatiron/flatiron/parse/scan"

// KeptInExcel says whether a value is left alone, by the quick test and by the full one.
func KeptInExcel(value string) (plainly, really bool) {
	return plainlyKept([]byte(value)), !retype([]byte(value)).changes()
}

// FormEffects says what becomes of text in Excel, with the shortcuts and by the patterns alone.
func FormEffects(text string) (quick, slow string) {
	return retypeForm([]byte(text)).reason, matchForms([]byte(text)).reason
}

// WithoutFastPath makes a model read every field by the general rules.
func WithoutFastPath(of scan.Model) scan.Model {
	m := of.(*model)
	m.plain = nil
	return m
}
