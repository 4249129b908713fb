# From the repository's root:
#   gcloud builds submit --config deploy/cloudbuild.yaml --substitutions _IMAGE=REGION-docker.pkg.dev/PROJECT/images/sinkwell:1
# For the native image, add _DOCKERFILE=Dockerfile.native and --machine-type e2-highcpu-32: smaller ones lack the memory.
# For the image of the job that runs sync, add _DOCKERFILE=Dockerfile.sync.
steps:
  - name: gcr.io/cloud-builders/docker
    args: [build, --file, "deploy/${_DOCKERFILE}", --tag, "${_IMAGE}", .]
images: ["${_IMAGE}"]
substitutions:
  _DOCKERFILE: Dockerfile
timeout: 1800s
options:
  logging: CLOUD_LOGGING_ONLY
