package sheet

import "rollcall/rules"

// Header is the first line of an export. Its byte-order mark makes Excel read the file as UTF-8.
const Header = "\ufeffuser_id,date,status\r\n"

// AppendRows adds a row for each day that a user checked in or made up.
func AppendRows(text []byte, user string, facts *rules.Facts) []byte {
	id := writeID(user) + ","
	for date := range facts.Marked.All() {
		status := ",CHECKED_IN\r\n"
		if facts.MadeUp.Has(date) {
			status = ",MADE_UP\r\n"
		}
		text = append(date.Append(append(text, id...)), status...)
	}
	return text
}
