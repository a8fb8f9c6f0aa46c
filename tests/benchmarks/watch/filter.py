"""4,000 small OpenCV kernels: a large process that makes OpenCL calls quickly."""

import cv2
import numpy

image = numpy.zeros((128, 128, 3), numpy.uint8)
for _ in range(1000):
    grey = cv2.cvtColor(cv2.UMat(image), cv2.COLOR_BGR2GRAY)
    cv2.threshold(cv2.GaussianBlur(grey, (5, 5), 1.5), 100, 255, cv2.THRESH_BINARY)[1].get()
