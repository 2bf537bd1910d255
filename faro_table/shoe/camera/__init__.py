"""The camera shoe. All but `settings` and `picture_store` load OpenCV, so import them only for a camera."""
