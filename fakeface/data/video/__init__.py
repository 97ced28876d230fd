"""From folders of videos to a source of frames."""
