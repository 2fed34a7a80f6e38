"""An exercise that is answered on a screen: in Moodle, in Canvas, or on a practice page."""
