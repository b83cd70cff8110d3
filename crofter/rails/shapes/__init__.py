"""What people make out of nature's own blocks, so that only its shape gives it away: walls, floors, rooms, displays."""
